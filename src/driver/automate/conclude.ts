import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Proof } from '../../checks/edits/prove-edit.js';
import { describeMutation, survivorsOf } from '../../checks/edits/strength.js';
import type { Leaf } from '../../model/inventory.js';
import { fullTitle } from '../../model/leaf.js';
import { findingLines } from '../messages.js';
import type { Screening } from './apply-work.js';
import { STEPS } from './checkpoint.js';
import { stillOpen } from './claims.js';
import type { CheckpointProgress } from './progress.js';
import { type OperationResult, resultOf } from './result.js';
import type { Session } from './session.js';
import { OWN_ACCOUNT, summarise } from './summary.js';

/** The proven tests, in the two files that TEA's later workflows read. */
function writeInventoryFiles({ project, rules, evidence }: Session, files: string[], owed: Leaf[]): void {
  const { root } = project;
  const inventory = {
    schemaVersion: 1,
    basis: 'source, as read by leafproof',
    projectRoot: root,
    files: files.map((file) => ({ file, sha256: hash('sha256', fs.readFileSync(path.join(root, file))) })),
    // A red run blanks the skip where it stands, so an activated test keeps its place.
    tests: owed.map(({ file, titlePath, line, column, parked }) => ({
      file,
      titlePath,
      line,
      column,
      ...(parked && { activationLine: line, activationColumn: column }),
    })),
  };
  const executionScopes = owed.flatMap(({ file, titlePath, line, column, projects }) =>
    rules.projects
      .filter((each) => projects.includes(each.id) && each.default)
      .map(({ name, repeatEach }) => ({ identity: [file, titlePath, line, column, name], repetitions: repeatEach })),
  );
  evidence.write('generated-test-inventory.json', inventory);
  evidence.write('validated-test-scopes.json', { ...inventory, executionScopes });
}

/** A Create or Resume that is under way, and what it has seen, oldest first. */
export interface Creation extends Session {
  progress: CheckpointProgress;
  /** The agents' own summaries. */
  accounts: string[];
  /** The verdict on each edit, before it was written. */
  screenings: Screening[];
  proofs: Proof[];
}

/** Puts the outcome of a Create or Resume in its checkpoint. `strays` are the other files that changed meanwhile. */
export function conclude(creation: Creation, strays: string[]): OperationResult {
  const { mode, evidence, progress, accounts, screenings, proofs } = creation;
  const { fields } = progress.checkpoint;
  const final = proofs.at(-1);
  // A claim that an agent made in this run stands, whatever the tests did.
  if (screenings.length === 0) progress.save({ leafproof_failures: stillOpen(fields.leafproof_failures ?? [], final) });
  const skipped = fields.unusableCriteria ?? [];
  const screened = screenings.map(({ verdict }) => verdict);
  const verdicts = [...screened, ...(final?.verdicts ?? [])];
  const claimed = (fields.leafproof_failures ?? []).map(({ cause, title, detail }) =>
    [`${cause}: ${title}`, detail].filter(Boolean).join('; '),
  );
  const remainingFailures = [
    ...screenings.flatMap(({ refusals }) => refusals),
    ...findingLines(verdicts, 'error'),
    ...strays.map((file) => `${file}: it changed during this run, and was left as it is`),
    ...claimed,
  ];
  const hasSucceeded = remainingFailures.length === 0;
  const result = resultOf(progress, remainingFailures, proofs, screened);
  const tally = Object.entries(result.counts.final).map(([name, count]) => `${name} ${count}`);

  summarise(progress.checkpoint, creation, {
    Result: [`${result.executionStatus}, after ${result.healingRoundsUsed} repair rounds`, tally.join(', ')],
    Mutants: [...describeMutation(result.mutants), ...findingLines(survivorsOf(final), 'error')],
    Files: progress.files,
    Tests: final?.owed.map(fullTitle) ?? [],
    'Skipped criteria': skipped.map(({ id, reason }) => [id, reason].filter(Boolean).join(': ')),
    'Remaining failures': remainingFailures,
    Warnings: findingLines(verdicts, 'warning'),
    [OWN_ACCOUNT]: accounts,
  });
  progress.save({ leafproof_reports: evidence.reports, workflowStatus: hasSucceeded ? 'completed' : 'failed' });
  if (final) progress.complete(STEPS[mode].last);
  if (final && hasSucceeded && evidence.reports.length > 0) writeInventoryFiles(creation, progress.files, final.owed);
  return mode === 'red' ? { ...result, skippedCriteriaCount: skipped.length } : result;
}
