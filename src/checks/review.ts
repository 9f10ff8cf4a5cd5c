import { LeafproofError } from '../model/errors.js';
import { BASELINE_FILE } from '../model/own-files.js';
import type { Verdict } from '../model/verdict.js';
import { writeBaseline } from '../project/own-files.js';
import { openProject, type Project, type ProjectOptions } from '../project/project.js';
import { addFacts, type Facts } from '../reconcile/facts.js';
import { staleBaselineProblems, updatedBaseline } from '../reconcile/rules/baseline.js';
import { verdictOf } from '../reconcile/verdict.js';
import { type JudgeOptions, type ModeOptions, policyOf } from './judge.js';
import type { Review } from './review-change.js';

export interface ReviewOptions {
  /** A git ref. Also fail on tests that were removed, parked or weakened since the merge base with it. */
  since?: string;
  /** A reviewer has approved what the change removes or loosens. */
  approved?: boolean;
  /** Write today's acceptable findings to leafproof.baseline.json. */
  updateBaseline?: boolean;
}

async function underReview(given: Project, options: ReviewOptions): Promise<Review> {
  const { since, approved = false, updateBaseline } = options;
  if (since === undefined) {
    if (approved) throw new LeafproofError('usage', '--approved needs --since.');
    return { project: given, change: {} };
  }
  if (updateBaseline) throw new LeafproofError('usage', '--update-baseline and --since exclude each other.');
  const { reviewChange } = await import('./review-change.js');
  return reviewChange(given, since, approved);
}

/** Judges the facts that `gather` gives under the baseline and, with `since`, under the rules of the merge base. */
export async function reviewed(
  given: Project,
  options: ReviewOptions & JudgeOptions & ModeOptions,
  gather: (project: Project) => Promise<Facts>,
): Promise<Verdict> {
  const { project, change } = await underReview(given, options);
  const facts = await gather(project);
  const policy = { ...policyOf(project, options), approved: options.approved };
  const { baseline = [] } = project.waivers;
  if (options.updateBaseline) {
    const { entries, added, dropped } = updatedBaseline(baseline, facts, policy);
    writeBaseline(project.root, entries);
    const note = `Wrote ${BASELINE_FILE}: ${entries.length} accepted, ${added} of them new, ${dropped} dropped.`;
    return verdictOf(addFacts(facts, { notes: [note] }), { ...policy, baseline: 'all' });
  }
  const stale = staleBaselineProblems(baseline, facts, policy);
  return verdictOf(addFacts(facts, { problems: stale }, change), policy);
}

export interface DiffOptions extends ProjectOptions, Pick<ReviewOptions, 'approved'> {
  /** A git ref. The working tree is compared with its merge base with HEAD. */
  since: string;
}

/**
 * Finds tests that a change removed, parked or weakened. It runs no test, so its `pass` proves no execution.
 * @throws LeafproofError for bad options or settings, an unknown ref, a shallow clone, or a config that does not load.
 */
export async function diff(options: DiffOptions): Promise<Verdict> {
  return reviewed(await openProject(options), options, async () => ({ static: true }));
}
