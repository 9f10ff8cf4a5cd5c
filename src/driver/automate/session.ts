import type { Redactor } from '../../host/redactor.js';
import type { Rules } from '../../model/rules.js';
import { withWorkspace } from '../../workspace/workspace.js';
import { AgentError, type CompleteAgent } from '../agents/agent.js';
import type { AgentWork } from '../agents/collect-work.js';
import { runAgentStep } from '../agents/step.js';
import { resolveExecutionMode } from '../execution-mode.js';
import { runUnits } from '../scheduler.js';
import { readBytes } from './backup.js';
import type { EvidenceFolder } from './evidence-folder.js';
import type { ResolvedOptions } from './options.js';
import { buildPrompt, WORKERS, type WorkUnit } from './prompt.js';

/** One use of automate that is under way. */
export interface Session extends ResolvedOptions {
  agent: CompleteAgent;
  redactor: Redactor;
  rules: Rules;
  /** From the project root. */
  testDirs: string[];
  evidence: EvidenceFolder;
  log: (line: string) => void;
}

/** Runs one agent on the user's work tree, in a workspace of its own. */
export function runWorker(session: Session, unit: WorkUnit, signal = session.project.signal): Promise<AgentWork> {
  const { agent, evidence, project } = session;
  const { worker, files: earlier } = unit;
  // Before the workspace is made, so that parallel workers are numbered in a fixed order.
  const attempt = evidence.newAttempt(worker);
  return withWorkspace({ ...project, signal }, async (workspace) => {
    await workspace.show();
    return runAgentStep(workspace, {
      ...attempt,
      agent,
      worker,
      prompt: ({ root }) => buildPrompt({ ...session, ...unit, root }),
      team: worker === 'lead' ? WORKERS : undefined,
      earlier,
      readable: session.guidance.readable,
      dropsIncidental: true,
      plainFilesOnly: true,
      readOriginal: (file) => readBytes(project.root, file),
    }).finally(() => evidence.note({}));
  });
}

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
