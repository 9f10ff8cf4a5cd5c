import { survivorsOf } from '../../checks/edits/strength.js';
import { titleKey } from '../../model/leaf.js';
import { isWithin, relativePath } from '../../model/paths.js';
import { watchInPlace } from '../../workspace/changes.js';
import { AgentError } from '../agents/agent.js';
import type { AgentWork } from '../agents/collect-work.js';
import { findingLines } from '../messages.js';
import { applyWork } from './apply-work.js';
import { missingSteps, STEPS } from './checkpoint.js';
import { isClaimed, withClaims } from './claims.js';
import { type Creation, conclude } from './conclude.js';
import { openProgress } from './progress.js';
import type { OperationResult } from './result.js';
import type { Session } from './session.js';
import { generate, runWorker } from './session.js';
import { summarise } from './summary.js';

/** Gives a function that lists the project's source files that have changed since. */
async function watchProject(root: string): Promise<() => Promise<string[]>> {
  const changes = await watchInPlace(root);
  return async () => (await changes([])).map((file) => relativePath(root, file));
}

/** Has agents work in their workspaces, and says whether their edit was then written to the project. */
async function runAndApply(creation: Creation, runAgents: () => Promise<AgentWork>): Promise<boolean> {
  const { progress, accounts, proofs, screenings } = creation;
  const { fields } = progress.checkpoint;
  const changedMeanwhile = await watchProject(creation.project.root);
  const work = await runAgents();
  const claims = work.manifests.flatMap(({ failures = [] }) => failures);
  progress.save(withClaims(creation, fields, claims));
  accounts.push(...work.manifests.map(({ worker, summary }) => `${worker}: ${summary}`));
  // A test that shows a product defect keeps its expectations.
  const unclaimed = proofs.at(-1)?.owed.filter((leaf) => !isClaimed(leaf, fields.leafproof_failures));
  const correctable = new Set(unclaimed?.map(titleKey));
  const screening = await applyWork(progress, work, correctable, changedMeanwhile);
  screenings.push(screening);
  return screening.isApplied;
}

/** Does the missing steps up to generation, and says whether there are then tests to prove. */
async function obtainTests(creation: Creation): Promise<boolean> {
  const { mode, progress } = creation;
  const { file, fields } = progress.checkpoint;
  const { planning, generation, last } = STEPS[mode];
  const missing = missingSteps(progress.checkpoint, mode);
  progress.save({ stepsCompleted: fields.stepsCompleted?.filter((step) => step !== last) });
  for (const step of planning.filter((name) => missing.includes(name))) progress.complete(step);

  const generates = missing.includes(generation[0]);
  if (generates) {
    progress.save({ leafproof_failures: undefined, unusableCriteria: undefined });
    if (!(await runAndApply(creation, () => generate(creation, progress.files)))) return false;
  }
  if (progress.files.length === 0) {
    // The agent has said why there is none.
    if (fields.leafproof_failures?.length) return false;
    throw new AgentError(generates ? 'The agent wrote no test.' : `None of the tests that ${file} names exists.`);
  }
  if (generates) progress.complete(generation[0]);
  return true;
}

/** Proves the tests, and again after each round of work on their errors or on surviving mutants, within the budget. */
async function proveAndRepair(creation: Creation): Promise<void> {
  const { log, progress, proofs } = creation;
  const { fields } = progress.checkpoint;
  const executes = fields.auto_validate !== false;
  const budget = executes && fields.auto_heal_failures !== false ? (fields.max_healing_iterations ?? 0) : 0;
  let hasSeenSurvivors = false;
  for (let round = (fields.healing_rounds_used ?? 0) + 1; ; round++) {
    log(executes ? 'Running the new and changed tests in a workspace' : 'Validation is off: no test runs');
    const proof = await progress.prove(executes);
    proofs.push(proof);
    const found = proof.verdicts.flatMap(({ findings }) => findings);
    const isRepairable =
      found.some((finding) => finding.severity === 'error' && !isClaimed(finding, fields.leafproof_failures)) &&
      !found.some(({ kind }) => kind === 'stale-source');
    const survivors = findingLines(survivorsOf(proof), 'error', true);
    // Some mutants change nothing that a test could see, so tests that pass get one round for them.
    const isImprovable = survivors.length > 0 && !hasSeenSurvivors;
    if (round > budget || !(isRepairable || isImprovable)) return;
    hasSeenSurvivors ||= survivors.length > 0;

    // Spent before the agent starts, so that a kill cannot win a round back.
    progress.save({ healing_rounds_used: round });
    log(`Repair round ${round} of ${budget}${survivors.length > 0 ? ', for the surviving mutants' : ''}`);
    const findings = findingLines(proof.verdicts, 'error', true);
    const repair = (): Promise<AgentWork> =>
      runWorker(creation, { worker: 'repair', round, files: progress.files, findings, survivors });
    if (!(await runAndApply(creation, repair))) return;
  }
}

/** Create and Resume: generate, execute, and repair within the budget. The checkpoint is saved after each step. */
export async function create(session: Session): Promise<OperationResult> {
  const { project, checkpointFile, evidence } = session;
  const progress = openProgress(session);
  const creation: Creation = { ...session, progress, accounts: [], screenings: [], proofs: [] };
  const changedMeanwhile = await watchProject(project.root);

  summarise(progress.checkpoint, session);
  if (await obtainTests(creation)) await proveAndRepair(creation);

  const isOwn = (file: string): boolean =>
    file === checkpointFile || progress.originals.has(file) || isWithin(file, evidence.folder);
  const strays = (await changedMeanwhile()).filter((file) => !isOwn(file));
  return conclude(creation, strays);
}
