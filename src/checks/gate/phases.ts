// The gate's phases one at a time, for a caller that makes the commits itself.
import { LeafproofError } from '../../model/errors.js';
import { atConfig, type Problem } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { addCommits, atCommit } from '../../reconcile/commits.js';
import type { Facts } from '../../reconcile/facts.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { withCommits } from './commits.js';
import { GATE_POLICY } from './policy.js';
import { greenPhase, lossesBetween, type RedCommit, readRed, redPhase } from './steps.js';
import { alteredTests } from './test-rules.js';

/** Requires the tests that `commit` adds to its first parent to be red, and the old tests to be intact. */
export function proveRed(project: Project, commit: string): Promise<Verdict> {
  return withCommits(project, `${commit}^`, async (commits) => {
    const facts = await redPhase(commits, await readRed(commits, commit));
    return verdictOf(addCommits([facts], GATE_POLICY), { ...GATE_POLICY, mode: 'red' });
  });
}

/** Requires every test of the first parent of `commit` to be there unchanged, but for removing a skip. It runs none. */
export function proveTestsKept(project: Project, commit: string): Promise<Verdict> {
  return withCommits(project, `${commit}^`, async (commits) => {
    const [before, now] = [await commits.parentOf(commit), await commits.at(commit)];
    const problems = alteredTests(before.inventory.leaves, await commits.changeBetween(before, now));
    return verdictOf(atCommit(now.commit, { problems }), GATE_POLICY);
  });
}

/** Requires the tests that `redCommits` added to pass unchanged at `commit`, and none to be lost or weakened `since`. */
export async function proveGreen(
  project: Project,
  redCommits: string[],
  commit: string,
  { since }: { since?: string } = {},
): Promise<Verdict> {
  if (redCommits.length === 0) throw new LeafproofError('usage', 'A green commit needs a red commit before it.');
  return withCommits(project, `${redCommits[0]}^`, async (commits) => {
    const now = await commits.at(commit);
    const reds: RedCommit[] = [];
    for (const red of redCommits) reds.push(await readRed(commits, red));
    const accepted = reds.map(({ suite }) => suite);
    const steps: Facts[] = [];
    if (since !== undefined) {
      const start = await commits.at(since);
      accepted.push(start);
      steps.push(await lossesBetween(commits, start, now));
    }
    if (reds.every(({ leaves }) => leaves.length === 0)) {
      const idle: Problem = { kind: 'no-tests', ...atConfig(now.inventory), cause: 'the red commits add no test' };
      steps.push(atCommit(now.commit, { problems: [idle] }));
    }
    steps.push(await greenPhase(commits, reds, now, accepted));
    return verdictOf(addCommits(steps, GATE_POLICY), GATE_POLICY);
  });
}
