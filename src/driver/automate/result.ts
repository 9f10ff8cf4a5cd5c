import type { Proof } from '../../checks/edits/prove-edit.js';
import { type MutationResult, mutationResultOf } from '../../checks/edits/strength.js';
import type { Rules } from '../../model/rules.js';
import type { ResultState, Verdict } from '../../model/verdict.js';
import type { ResolvedOptions } from './options.js';
import type { CheckpointProgress } from './progress.js';
import type { Session } from './session.js';

/** Attempts of the owed tests. `executed` is passed plus failed. */
export interface AttemptCounts {
  executed: number;
  passed: number;
  failed: number;
  skipped: number;
  intendedFailures: number;
}

export interface OperationResult {
  executionStatus: 'passed' | 'verified red' | 'failed' | 'could not measure' | 'disabled';
  generatedFiles: string[];
  executionReports: string[];
  counts: { initial: AttemptCounts; final: AttemptCounts };
  healingRoundsUsed: number;
  /** Expand mode, once the tests pass: how many faults in the targets they notice. */
  mutants?: MutationResult;
  /** The work succeeded exactly when this is empty. */
  remainingFailures: string[];
  validationReportPath: string | null;
  /** Red Create and Resume: the criteria left out under `unusable_criteria = "skip-and-report"`. */
  skippedCriteriaCount?: number;
}

/** Paths are from the project root. */
export interface AutomateResult extends OperationResult, Pick<ResolvedOptions, 'mode' | 'operation' | 'modeSelection'> {
  requestId: string;
  summaryPath: string;
  evidenceDir: string;
  agent: string;
}

function countsOf(proof: Proof | undefined, { projects }: Rules): AttemptCounts {
  const repeats = new Map(projects.map(({ id, repeatEach }) => [id, repeatEach]));
  const results = (proof?.verdicts ?? [])
    .flatMap(({ tests }) => tests)
    .flatMap(({ results: worst, mixed = {} }) => {
      const differing = new Map(Object.entries(mixed));
      return Object.entries(worst).flatMap(
        ([id, state]) => differing.get(id) ?? Array<ResultState>(repeats.get(id) ?? 1).fill(state),
      );
    });
  const count = (...states: ResultState[]): number => results.filter((state) => states.includes(state)).length;
  const [passed, failed] = [count('passed', 'flaky'), count('failed', 'red', 'flaky')];
  return { executed: passed + failed, passed, failed, skipped: count('skipped'), intendedFailures: count('red') };
}

function statusOf({ mode }: Session, verdicts: Verdict[], remaining: string[]): OperationResult['executionStatus'] {
  const failures = verdicts.flatMap(({ failure }) => failure ?? []);
  if (failures.length > 0 && failures.every((failure) => failure === 'could-not-measure')) return 'could not measure';
  if (remaining.length > 0) return 'failed';
  if (verdicts.every((verdict) => verdict.static)) return 'disabled';
  return mode === 'red' ? 'verified red' : 'passed';
}

/** `proofs` are oldest first. `screenings` are the verdicts on the edits, before they were written. */
export function resultOf(
  { session, checkpoint, files }: CheckpointProgress,
  remainingFailures: string[],
  proofs: Proof[] = [],
  screenings: Verdict[] = [],
): OperationResult {
  const final = proofs.at(-1);
  return {
    executionStatus: statusOf(session, [...screenings, ...(final?.verdicts ?? [])], remainingFailures),
    generatedFiles: files,
    executionReports: session.evidence.reports,
    counts: { initial: countsOf(proofs[0], session.rules), final: countsOf(final, session.rules) },
    healingRoundsUsed: checkpoint.fields.healing_rounds_used ?? 0,
    mutants: mutationResultOf(proofs),
    remainingFailures,
    validationReportPath: null,
  };
}
