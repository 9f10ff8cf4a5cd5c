import { LeafproofError } from '../../model/errors.js';
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { combine, short, verdictAt } from './combine.js';
import { type Commits, type Snapshot, withCommits } from './commits.js';
import { alterations, forbidden, stepBetween } from './comparison.js';
import { productEdits, rewrittenData } from './product.js';
import { runGreen, runRed } from './runs.js';

/** Tests, with the commit that added them. */
export interface Added {
  at: Snapshot;
  leaves: Leaf[];
}

export async function redPhase(commits: Commits, ref: string): Promise<Added & { verdict: Verdict }> {
  const [before, at] = await Promise.all([commits.parentOf(ref), commits.at(ref)]);
  const { commit } = at.revision;
  const { added: leaves, losses, gaps } = await stepBetween(before, at);
  const problems = [...forbidden(losses), ...gaps, ...(await productEdits(before, at))];
  if (leaves.length === 0) {
    const remedy = 'Add the failing test in the red commit.';
    problems.push({ kind: 'no-scaffolds', ...atConfig(at.inventory), cause: 'it adds no test', remedy });
    return { at, leaves, verdict: verdictAt(commit, problems) };
  }
  commits.project.onProgress?.(`Running the new tests at ${short(commit)}`);
  const run = await commits.checkedOut(commit, (there) => runRed(there, at.inventory, leaves));
  return { at, leaves, verdict: verdictAt(commit, problems, run) };
}

/** Requires the tests of `reds` to be unchanged at `now`, and to pass there. `vetted` is as for `alterations`. */
export async function greenPhase(commits: Commits, reds: Added[], now: Snapshot, vetted: Snapshot[]): Promise<Verdict> {
  const { commit } = now.revision;
  const byRed: Problem[][] = [];
  for (const { at, leaves } of reds) {
    byRed.push(await alterations(leaves, at, now, vetted));
    byRed.push(rewrittenData(await commits.parentOf(at.revision.commit), at, now, vetted));
  }
  const problems = byRed.flat();
  const keys = new Set(reds.flatMap(({ leaves }) => leaves.map(titleKey)));
  const owed = now.inventory.leaves.filter((leaf) => keys.has(titleKey(leaf)));
  if (owed.length === 0) return verdictAt(commit, problems);
  commits.project.onProgress?.(`Running the tests at ${short(commit)}`);
  return verdictAt(commit, problems, await commits.checkedOut(commit, (there) => runGreen(there, now.inventory, owed)));
}

export async function lossesBetween(before: Snapshot, after: Snapshot): Promise<Verdict> {
  return verdictAt(after.revision.commit, forbidden((await stepBetween(before, after)).losses));
}

/** Requires the tests that `commit` adds to its first parent to be red, with the product and the old tests intact. */
export async function proveRed(project: Project, commit: string): Promise<Verdict> {
  const { verdict } = await withCommits(project, `${commit}^`, (commits) => redPhase(commits, commit));
  return combine([verdict], 'red-verified');
}

/** Requires every test of the first parent of `commit` to be there unchanged, but for removing a skip. It runs none. */
export function proveTestsKept(project: Project, commit: string): Promise<Verdict> {
  return withCommits(project, `${commit}^`, async (commits) => {
    const [before, now] = [await commits.parentOf(commit), await commits.at(commit)];
    return combine(
      [verdictAt(now.revision.commit, await alterations(before.inventory.leaves, before, now, []))],
      'pass',
    );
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
    const reds: Added[] = [];
    for (const red of redCommits) {
      const at = await commits.at(red);
      reds.push({ at, leaves: (await stepBetween(await commits.parentOf(red), at)).added });
    }
    const start = since === undefined ? [] : [await commits.at(since)];
    const idle: Problem = { kind: 'no-tests', ...atConfig(now.inventory), cause: 'the red commits add no test' };
    return combine(
      [
        ...(await Promise.all(start.map((before) => lossesBetween(before, now)))),
        reds.some(({ leaves }) => leaves.length > 0)
          ? await greenPhase(commits, reds, now, [...start, ...reds.map(({ at }) => at)])
          : verdictAt(now.revision.commit, [idle]),
      ],
      'pass',
    );
  });
}
