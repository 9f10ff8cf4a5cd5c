import type { Check } from '../../model/checks.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import { supportLeafCheck } from '../../model/projects.js';
import { judgeAssertions, judgeHooks } from './assertions.js';
import { createProjectCheck, snapshotLosses, unlistedExplainer } from './exclusions.js';
import { newFlaws } from './flaws.js';
import type { Matching } from './matching.js';
import { newSkipsOf } from './skips.js';
import { type Pair, problemAt, type ReadTest, type SuiteVersion } from './suite.js';
import { findTransfers, type Transfers } from './transfers.js';
import { judgeUnlistedTests } from './unlisted.js';

function newFocus(test: ReadTest): Problem {
  return problemAt(test, { kind: 'newly-skipped', cause: 'A new .only hides every other test' });
}

function judgeKept(base: SuiteVersion, head: SuiteVersion, pairs: Pair[], transfers: Transfers): Problem[] {
  const checkProjects = createProjectCheck(base.inventory.rules, head.inventory.rules);
  return pairs.flatMap((pair) => {
    const problems: Problem[] = [];
    const [skip] = newSkipsOf(pair);
    if (skip) problems.push(problemAt(pair.head, { kind: 'newly-skipped', ...skip }));
    else if (pair.head.leaf.only && !pair.base.leaf.only) problems.push(newFocus(pair.head));
    const exclusion = checkProjects(pair.base.leaf, pair.head.leaf);
    if (exclusion) problems.push(problemAt(pair.head, { kind: 'newly-excluded', ...exclusion }));
    return [...problems, ...judgeAssertions(pair, transfers), ...judgeHooks(pair)];
  });
}

function judgeGone(base: SuiteVersion, head: SuiteVersion, gone: ReadTest[], transfers: Transfers): Problem[] {
  const whyUnlisted = unlistedExplainer(base, head);
  return gone.flatMap((test) => {
    const reason = whyUnlisted(test);
    if (reason === 'unknown' || transfers.absorbs(test)) return [];
    if (reason) return [problemAt(test, { kind: 'newly-excluded', ...reason })];
    const isFileGone = head.textOf(test.leaf.file) === undefined;
    return [problemAt(test, { kind: 'removed', ...(isFileGone && { cause: 'Its file is gone' }) })];
  });
}

function isParked({ leaf, facts }: ReadTest): boolean {
  const alwaysSkips = facts?.skips.some(({ word, when }) => when.length === 0 && /^(skip|fixme)$/.test(word));
  return Boolean(leaf.parked || alwaysSkips);
}

function provesSomething({ inHook, constant, caught }: Check): boolean {
  return !inHook && !constant && (!caught || !!caught.excused || !!caught.retried);
}

function judgeAdded(head: SuiteVersion, added: ReadTest[]): Problem[] {
  const isSupport = supportLeafCheck(head.inventory.rules);
  return added.flatMap((test) => {
    const { leaf, facts } = test;
    const problems = leaf.only ? [newFocus(test)] : [];
    const assertsNothing = facts && !facts.isPartial && !facts.checks.some(provesSomething);
    if (assertsNothing && !isParked(test) && !isSupport(leaf))
      problems.push(problemAt(test, { kind: 'new-without-assertion' }));
    return problems;
  });
}

/** Files whose tests were never listed have no leaf to miss. */
function judgeUnlistedFiles(base: SuiteVersion, head: SuiteVersion): Problem[] {
  const filesOf = ({ inventory }: SuiteVersion): Set<string> => new Set(inventory.unresolved.map(({ file }) => file));
  const [before, after] = [filesOf(base), filesOf(head)];
  const listed = new Set(base.tests.map(({ leaf }) => leaf.file));
  let successors = [...after].filter((file) => base.textOf(file) === undefined).length;
  return [...before].flatMap((file): Problem[] => {
    if (listed.has(file) || file in head.inventory.sources) return [];
    const place = wholeFile(file);
    if (head.textOf(file) !== undefined)
      return [{ kind: 'newly-excluded', ...place, cause: 'No project collects its file now' }];
    return successors-- > 0 ? [] : [{ kind: 'removed', ...place, cause: 'Its file is gone' }];
  });
}

/** What a change took from a suite. */
export function judgeChange(base: SuiteVersion, head: SuiteVersion, matching: Matching): Problem[] {
  const transfers = findTransfers(matching);
  // An assertion that moved excuses only one loss, and the tests that were kept claim it first.
  const ofKept = judgeKept(base, head, matching.pairs, transfers);
  return [
    ...snapshotLosses(base.inventory, head.inventory),
    ...judgeGone(base, head, matching.gone, transfers),
    ...judgeUnlistedFiles(base, head),
    ...judgeUnlistedTests(base, head, matching),
    ...ofKept,
    ...newFlaws(base, head),
    ...judgeAdded(head, matching.added),
  ];
}
