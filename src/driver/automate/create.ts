import path from 'node:path';
import { productChanges } from '../../checks/edits/screen-edit.js';
import { titleKey } from '../../model/leaf.js';
import { relativePath } from '../../model/paths.js';
import { staticVerdict } from '../../reconcile/verdict.js';
import { watchInPlace } from '../../workspace/tree/copy.js';
import { findingLines } from '../finding-lines.js';
import { AgentError, type AgentWork, attempt } from './attempt.js';
import { missingSteps, STEPS } from './checkpoint.js';
import { isClaimed, withClaims } from './claims.js';
import { type CreateHistory, conclude } from './conclude.js';
import { generate } from './generate.js';
import { openProgress } from './open-progress.js';
import type { CheckpointProgress } from './progress.js';
import type { OperationResult } from './result.js';
import type { Session } from './session.js';
import { summarise } from './summary.js';

/** Has agents work in their copies, and says whether their edit was then written to the project. */
async function commission(
  session: Session,
  progress: CheckpointProgress,
  history: CreateHistory,
  task: () => Promise<AgentWork>,
): Promise<boolean> {
  const { root } = session.project;
  const { fields } = progress.checkpoint;
  const changesMeanwhile = await watchInPlace(root);
  const delivery = await task();
  const changed = (await changesMeanwhile([])).map((file) => relativePath(root, file));
  const claims = delivery.manifests.flatMap(({ failures = [] }) => failures);
  progress.save(withClaims(session, fields, claims));
  history.accounts.push(...delivery.manifests.map(({ worker, summary }) => `${worker}: ${summary}`));
  // A test that shows a product defect keeps its expectations.
  const correctable = history.proofs.at(-1)?.owed.filter((leaf) => !isClaimed(leaf, fields.leafproof_failures));
  const screening = await progress.accept(delivery, new Set(correctable?.map(titleKey)), changed);
  history.screenings.push(screening);
  return screening.outcome !== 'failed';
}

/** Does the missing steps up to generation, and says whether there are then tests to prove. */
async function obtainTests(session: Session, progress: CheckpointProgress, history: CreateHistory): Promise<boolean> {
  const { file, fields } = progress.checkpoint;
  const { planning, generation, last } = STEPS[session.mode];
  const missing = missingSteps(progress.checkpoint, session.mode);
  progress.save({ stepsCompleted: fields.stepsCompleted?.filter((step) => step !== last) });
  for (const step of planning.filter((name) => missing.includes(name))) progress.complete(step);

  const generates = missing.includes(generation[0]);
  if (generates) {
    progress.save({ leafproof_failures: undefined, unusableCriteria: undefined });
    if (!(await commission(session, progress, history, () => generate(session, progress.files)))) return false;
  }
  if (progress.files.length === 0) {
    // The agent has said why there is none.
    if (fields.leafproof_failures?.length) return false;
    throw new AgentError(generates ? 'The agent wrote no test.' : `None of the tests that ${file} names exists.`);
  }
  if (generates) progress.complete(generation[0]);
  return true;
}

/** Proves the tests, and again after each repair, until nothing is left to repair or the rounds are spent. */
async function proveAndRepair(session: Session, progress: CheckpointProgress, history: CreateHistory): Promise<void> {
  const { mode, log } = session;
  const { fields } = progress.checkpoint;
  const executes = fields.auto_validate !== false;
  const budget = executes && fields.auto_heal_failures !== false ? (fields.max_healing_iterations ?? 0) : 0;
  const running = `Running the new and changed tests${mode === 'red' ? ' in a copy' : ''}`;
  for (let round = (fields.healing_rounds_used ?? 0) + 1; ; round++) {
    log(executes ? running : 'Validation is off: no test runs');
    const proof = await progress.prove(executes);
    history.proofs.push(proof);
    const found = proof.verdicts.flatMap(({ findings }) => findings);
    const isRepairable =
      found.some((finding) => finding.severity === 'error' && !isClaimed(finding, fields.leafproof_failures)) &&
      !found.some(({ kind }) => kind === 'stale-source');
    if (round > budget || !isRepairable) return;

    // Spent before the agent starts, so that a kill cannot win a round back.
    progress.save({ healing_rounds_used: round });
    log(`Repair round ${round} of ${budget}`);
    const findings = findingLines(proof.verdicts, 'error', true);
    const repair = (): Promise<AgentWork> =>
      attempt(session, { worker: 'repair', round, files: progress.files, findings });
    if (!(await commission(session, progress, history, repair))) return;
  }
}

/** Create and Resume: generate, execute, and repair within the budget. The checkpoint is saved after each step. */
export async function create(session: Session): Promise<OperationResult> {
  const { project, checkpointFile, evidence } = session;
  const progress = openProgress(session);
  const history: CreateHistory = { accounts: [], screenings: [], proofs: [] };
  const changesInPlace = await watchInPlace(project.root);

  summarise(progress.checkpoint, session);
  if (await obtainTests(session, progress, history)) await proveAndRepair(session, progress, history);

  const written = [checkpointFile, evidence.folder, ...Object.keys(progress.originals)];
  const changed = await changesInPlace(written.map((file) => path.join(project.root, file)));
  const strays = changed.map((file) => relativePath(project.root, file));
  const inPlace = staticVerdict(productChanges(strays, 'it changed during this run, and was left as it is'));
  return conclude(session, progress, history, inPlace);
}
