import { LeafproofError } from '../model/errors.js';
import type { Verdict } from '../model/verdict.js';
import type { Project } from '../project/project.js';
import { withProblems } from '../reconcile/verdict.js';
import { type Check, updatingBaseline, withBaseline } from './baseline.js';
import type { JudgeOptions, ModeOptions } from './judge.js';

export interface ReviewOptions {
  /** A git ref. Also fail on tests that were removed, parked or weakened since the merge base with it. */
  since?: string;
  /** A reviewer has approved what the change removes or loosens. */
  approved?: boolean;
  /** Write today's acceptable findings to leafproof.baseline.json. */
  updateBaseline?: boolean;
}

/** Runs `check` under the baseline and, with `since`, under the rules of the merge base. */
export async function reviewed(
  project: Project,
  options: ReviewOptions & JudgeOptions & ModeOptions,
  check: Check,
): Promise<Verdict> {
  const { since, approved = false, updateBaseline, lane, projects, only, mode } = options;
  const isNarrowed = Boolean(lane || projects?.length || only || mode === 'red');
  if (since === undefined) {
    if (approved) throw new LeafproofError('usage', '--approved needs --since.');
    return (updateBaseline ? updatingBaseline : withBaseline)(project, check, isNarrowed);
  }
  if (updateBaseline) throw new LeafproofError('usage', '--update-baseline and --since exclude each other.');

  const { reviewChange } = await import('./review-change.js');
  const { ruled, problems, compared, note } = await reviewChange(project, since, approved);
  const verdict = await withBaseline(ruled, check, isNarrowed);
  const counted = { ...verdict, counts: { ...verdict.counts, compared }, notes: [...verdict.notes, note] };
  return withProblems(counted, problems, { severity: ruled.settings.severity }, approved);
}
