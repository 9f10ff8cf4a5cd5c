// The steps that the gate is made of. Each gives facts about one commit.
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { atCommit } from '../../reconcile/commits.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import { runWanted } from './runs.js';
import { alteredData, alteredTests, forbiddenLosses, newTests, newUnresolved } from './test-rules.js';

/** A commit, and the tests that it added to its first parent. */
export interface RedCommit {
  parent: SuiteAtCommit;
  suite: SuiteAtCommit;
  leaves: Leaf[];
}

export async function readRed(commits: Commits, ref: string): Promise<RedCommit> {
  // Its config is loaded first, which leaves the workspace at the commit that is to run.
  const [suite, parent] = [await commits.at(ref), await commits.parentOf(ref)];
  return { parent, suite, leaves: newTests(await commits.changeBetween(parent, suite)) };
}

export async function runAt(
  { project, workspace }: Commits,
  { commit, inventory }: SuiteAtCommit,
  leaves: Leaf[],
  expected: 'red' | 'green',
): Promise<Facts> {
  if (leaves.length === 0) return {};
  project.onProgress?.(`Running the new tests at ${short(commit)}`);
  if (workspace.version.commit !== commit) await workspace.show({ commit });
  return atCommit(commit, await runWanted(workspace, inventory, leaves, expected));
}

/** Requires new tests that fail on an assertion, with the product and the old tests intact. */
export async function redPhase(commits: Commits, { parent, suite, leaves }: RedCommit): Promise<Facts> {
  const { editsBeyondStubs } = await import('./stubs.js');
  const change = await commits.changeBetween(parent, suite);
  const problems = [...forbiddenLosses(change), ...newUnresolved(change), ...editsBeyondStubs(change)];
  if (leaves.length === 0) {
    const remedy = 'Add the failing test in the red commit.';
    problems.push({ kind: 'no-scaffolds', ...atConfig(suite.inventory), cause: 'it adds no test', remedy });
  }
  return addFacts(atCommit(suite.commit, { problems }), await runAt(commits, suite, leaves, 'red'));
}

export async function lossesBetween(commits: Commits, before: SuiteAtCommit, after: SuiteAtCommit): Promise<Facts> {
  return atCommit(after.commit, { problems: forbiddenLosses(await commits.changeBetween(before, after)) });
}

/**
 * Requires the tests of `reds` to be unchanged at `now`. A later red commit may extend what tests share, so hooks,
 * fixtures and data may also be as at one of `otherReds`.
 */
export async function alterationsAt(
  commits: Commits,
  reds: RedCommit[],
  now: SuiteAtCommit,
  otherReds: SuiteAtCommit[],
): Promise<Facts> {
  const sinceOtherReds = await Promise.all(otherReds.map((other) => commits.changeBetween(other, now)));
  const problems: Problem[][] = [];
  for (const { parent, suite, leaves } of reds) {
    const [red, sinceRed] = [await commits.changeBetween(parent, suite), await commits.changeBetween(suite, now)];
    problems.push(alteredTests(leaves, sinceRed, sinceOtherReds), alteredData(red, sinceRed, sinceOtherReds));
  }
  return atCommit(now.commit, { problems: problems.flat() });
}

/** Requires the tests of `reds` to be unchanged at `now`, as `alterationsAt` does, and to pass there. */
export async function greenPhase(
  commits: Commits,
  reds: RedCommit[],
  now: SuiteAtCommit,
  otherReds: SuiteAtCommit[],
): Promise<Facts> {
  const added = reds.flatMap(({ leaves }) => leaves);
  const [files, keys] = [new Set(added.map(({ file }) => file)), new Set(added.map(titleKey))];
  const owed = now.inventory.leaves.filter((leaf) => files.has(leaf.file) && keys.has(titleKey(leaf)));
  return addFacts(await alterationsAt(commits, reds, now, otherReds), await runAt(commits, now, owed, 'green'));
}
