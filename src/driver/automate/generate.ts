import { AgentError } from '../agents/agent-error.js';
import type { AgentWork } from '../agents/step.js';
import { resolveExecutionMode } from '../execution-mode.js';
import { runUnits } from '../scheduler.js';
import { runWorker } from './run-worker.js';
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
  const works = await runUnits(units, ({ id }, signal) => runWorker(session, { worker: id, files: earlier }, signal), {
    concurrency: mode === 'subagent' ? units.length : 1,
    signal: project.signal,
  });
  const manifests = works.flatMap((work) => work.manifests);
  const listed = manifests.flatMap(({ files }) => files);
  const unlisted = works.flatMap((work) => work.unlisted);
  // A file that both wrote and neither lists is refused later, as any unlisted one is.
  const shared = listed.find((file, index) => listed.indexOf(file) !== index || unlisted.includes(file));
  if (shared) throw new AgentError(`Both workers wrote ${shared}.`);
  return { manifests, unlisted, edits: new Map(works.flatMap(({ edits }) => [...edits])) };
}
