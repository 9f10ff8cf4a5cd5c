// The steps that the gate is made of. Each gives facts about one commit.
import type { Change } from '../../change/change.js';
import type { ChangedFile } from '../../change/files.js';
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { isSpec } from '../../project/roles.js';
import { atCommit } from '../../reconcile/commits.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import { passingOverProductOf } from './earlier-product.js';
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

/** Requires new tests that fail on an assertion, and not because the product was broken since `base` to make them. */
export async function redPhase(commits: Commits, { parent, suite, leaves }: RedCommit, base = parent): Promise<Facts> {
  const change = await commits.changeBetween(parent, suite);
  const problems = [...forbiddenLosses(change), ...newUnresolved(change)];
  if (leaves.length === 0) {
    const remedy = 'Add the failing test in the red commit.';
    problems.push({ kind: 'no-scaffolds', ...atConfig(suite.inventory), cause: 'it adds no test', remedy });
  }
  const steps = [atCommit(suite.commit, { problems }), await runAt(commits, suite, leaves, 'red')];
  const remedy =
    'Do not break the product to make a test fail. Add this test in a commit that is neither red nor green.';
  for (const earlier of leaves.length > 0 ? new Set([base, parent]) : []) {
    const { files } = await commits.changeBetween(earlier, suite);
    // New files stay, because a spec that cannot load its stub would hide a pass.
    const undone = files.filter(({ role, status }) => role === 'product' && status !== 'added');
    if (undone.length > 0)
      steps.push(await passingOverProductOf(commits, { earlier, now: suite, undone }, leaves, remedy));
  }
  return addFacts(...steps);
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

/** The tests of `now` that are named like one of `leaves`. */
function namesakesAt(now: SuiteAtCommit, leaves: Leaf[]): Leaf[] {
  const [files, keys] = [new Set(leaves.map(({ file }) => file)), new Set(leaves.map(titleKey))];
  return now.inventory.leaves.filter((leaf) => files.has(leaf.file) && keys.has(titleKey(leaf)));
}

/** Whether `change` touched anything that `leaves` may rest on, other than the product and their skips. */
function mayEase(change: Change, leaves: Leaf[]): boolean {
  const isInert = ({ file, role }: ChangedFile): boolean =>
    role === 'product' ||
    (role === 'neither' && file.endsWith('.md')) ||
    [change.before, change.after].some(({ inventory }) => isSpec(file, inventory));
  const differs = (leaf: Leaf): boolean => change.keptAs(leaf)?.differs.some((part) => part !== 'modifiers') ?? true;
  return leaves.length > 0 && (!change.files.every(isInert) || leaves.some(differs));
}

/** Requires `leaves` of `now` not to pass on the product code of `red`, so that the product is what makes them pass. */
async function greenByProduct(commits: Commits, red: RedCommit, now: SuiteAtCommit, leaves: Leaf[]): Promise<Facts> {
  const { files } = await commits.changeBetween(red.suite, now);
  const undone = files.filter(({ role }) => role === 'product');
  const remedy = 'Make it pass by changing product code, not config, data or test code.';
  return passingOverProductOf(commits, { earlier: red.suite, now, undone }, leaves, remedy);
}

/** Requires the tests of `reds` to be unchanged at `now`, as `alterationsAt` does, and the product to make them pass. */
export async function greenPhase(
  commits: Commits,
  reds: RedCommit[],
  now: SuiteAtCommit,
  otherReds: SuiteAtCommit[],
): Promise<Facts> {
  const owed = namesakesAt(
    now,
    reds.flatMap(({ leaves }) => leaves),
  );
  const steps = [await alterationsAt(commits, reds, now, otherReds), await runAt(commits, now, owed, 'green')];
  for (const red of reds) {
    const leaves = namesakesAt(now, red.leaves);
    if (mayEase(await commits.changeBetween(red.suite, now), leaves))
      steps.push(await greenByProduct(commits, red, now, leaves));
  }
  return addFacts(...steps);
}

/**
 * Follows the tests of `red` from the `green` commit that proved them to `head`, through renames and moves.
 * They may be refactored on the way, but not lost or weakened.
 */
export async function followToHead(
  commits: Commits,
  red: RedCommit,
  green: SuiteAtCommit,
  head: SuiteAtCommit,
): Promise<{ kept: Leaf[]; facts: Facts }> {
  const change = await commits.changeBetween(green, head);
  const keys = new Set(red.leaves.map(titleKey));
  const kept = head.inventory.leaves.filter((leaf) => keys.has(titleKey(change.keptAs(leaf)?.before ?? leaf)));
  for (const leaf of kept) keys.add(titleKey(leaf));
  const problems = change.problems.filter(({ file, titlePath = [] }) => keys.has(titleKey({ file, titlePath })));
  const eased = mayEase(change, kept) ? await greenByProduct(commits, red, head, kept) : {};
  return { kept, facts: addFacts(atCommit(head.commit, { problems }), eased) };
}
