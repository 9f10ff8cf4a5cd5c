import type { Proof } from '../../checks/edits/prove-edit.js';
import { fullTitle } from '../../model/leaf.js';
import { findingLines } from '../finding-lines.js';
import type { Screening } from './apply-work.js';
import { STEPS } from './checkpoint.js';
import { stillOpen } from './claims.js';
import { writeInventoryFiles } from './inventory-files.js';
import type { CheckpointProgress } from './progress.js';
import { countsOf, type OperationResult, statusOf } from './result.js';
import type { Session } from './session.js';
import { summarise } from './summary.js';

/** What one Create or Resume has seen, oldest first. */
export interface CreateHistory {
  /** The agents' own summaries. */
  accounts: string[];
  /** The verdict on each edit, before it was written. */
  screenings: Screening[];
  proofs: Proof[];
}

/** Puts the outcome of a Create or Resume in its checkpoint. `strays` are the other files that changed meanwhile. */
export function conclude(
  session: Session,
  progress: CheckpointProgress,
  history: CreateHistory,
  strays: string[],
): OperationResult {
  const { mode, rules, evidence } = session;
  const { accounts, screenings, proofs } = history;
  const { fields } = progress.checkpoint;
  const final = proofs.at(-1);
  // A claim that an agent made in this run stands, whatever the tests did.
  if (screenings.length === 0) progress.save({ leafproof_failures: stillOpen(fields.leafproof_failures ?? [], final) });
  const skipped = fields.unusableCriteria ?? [];
  const verdicts = [...screenings.map(({ verdict }) => verdict), ...(final?.verdicts ?? [])];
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
  const executionStatus = statusOf(session, verdicts, remainingFailures);
  const counts = { initial: countsOf(proofs[0], rules), final: countsOf(final, rules) };
  const tally = Object.entries(counts.final).map(([name, count]) => `${name} ${count}`);
  const healingRoundsUsed = fields.healing_rounds_used ?? 0;

  summarise(progress.checkpoint, session, {
    Result: [`${executionStatus}, after ${healingRoundsUsed} repair rounds`, tally.join(', ')],
    Files: progress.files,
    Tests: final?.owed.map(fullTitle) ?? [],
    'Skipped criteria': skipped.map(({ id, reason }) => [id, reason].filter(Boolean).join(': ')),
    'Remaining failures': remainingFailures,
    Warnings: findingLines(verdicts, 'warning'),
    "The agent's own account": accounts,
  });
  progress.save({ leafproof_reports: evidence.reports, workflowStatus: hasSucceeded ? 'completed' : 'failed' });
  if (final) progress.complete(STEPS[mode].last);
  if (final && hasSucceeded && evidence.reports.length > 0) writeInventoryFiles(session, progress.files, final.owed);
  return {
    executionStatus,
    generatedFiles: progress.files,
    executionReports: evidence.reports,
    counts,
    healingRoundsUsed,
    remainingFailures,
    validationReportPath: null,
    ...(mode === 'red' && { skippedCriteriaCount: skipped.length }),
  };
}
