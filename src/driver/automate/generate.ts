import { resolveExecutionMode } from '../execution-mode.js';
import { runUnits } from '../scheduler.js';
import { AgentError, type AgentWork, attempt } from './attempt.js';
import { type Session, WORKERS } from './session.js';

/** Has the API and E2E units written apart from each other, and joins them in a fixed order. */
export async function generate(session: Session, earlier: string[]): Promise<AgentWork> {
  const { tea, request, agent, evidence, project } = session;
  const { mode, why } = await resolveExecutionMode(
    { configured: tea.tea_execution_mode, probe: tea.tea_capability_probe, request },
    agent,
  );
  session.log(`Execution mode: ${mode} (${why})`);
  evidence.note({ executionMode: mode, executionModeReason: why });

  const units = (mode === 'agent-team' ? (['lead'] as const) : WORKERS).map((id) => ({ id }));
  const deliveries = await runUnits(
    units,
    ({ id }, signal) => attempt(session, { worker: id, files: earlier }, signal),
    {
      concurrency: mode === 'subagent' ? units.length : 1,
      signal: project.signal,
    },
  );
  const manifests = deliveries.flatMap((delivery) => delivery.manifests);
  const listed = manifests.flatMap(({ files }) => files);
  const touched = deliveries.flatMap(({ files, manifests: own }) => {
    const declared = own.flatMap((manifest) => manifest.files);
    return [...declared, ...[...files.keys()].filter((file) => !declared.includes(file))];
  });
  // A file that both wrote and neither lists is refused later, as any unlisted one is.
  const shared = listed.find((file) => touched.indexOf(file) !== touched.lastIndexOf(file));
  if (shared) throw new AgentError(`Both workers wrote ${shared}.`);
  return { manifests, files: new Map(deliveries.flatMap(({ files }) => [...files])) };
}
