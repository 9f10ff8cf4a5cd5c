import { distinct } from '../../model/grouping.js';
import { identityOf } from '../../model/leaf.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import { supportLeafCheck } from '../../model/projects.js';
import type { Assertion, BodyFacts } from '../../scope/bodies/facts.js';
import { createProjectCheck, snapshotLosses, unlistedExplainer } from './exclusions.js';
import { alterationsOf } from './expectations.js';
import type { Matching } from './matching.js';
import { newSkipsOf } from './skips.js';
import {
  assertionsOf,
  type Pair,
  type ReadTest,
  type SuiteVersion,
  showAssertion,
  takePairs,
  without,
} from './suite.js';
import { findTransfers, type Transfers } from './transfers.js';
import { judgeUnlistedTests } from './unlisted.js';

const MOST_SHOWN = 5;
const COUNTS = /\.(toHaveCount|toHaveLength)$|\.(length|count\(\))\.[\w.]+$/;

const about = ({ leaf }: ReadTest, rest: Omit<Problem, 'file' | 'line' | 'column'>): Problem => ({
  ...identityOf(leaf),
  ...rest,
});

/** The assertions that are still written, but that the test can now pass without. */
function disarmed(base: BodyFacts, head: BodyFacts): Assertion[] {
  const missing = without(base.assertions, head.assertions);
  const stillMissing = without(missing, without(head.muted, base.muted));
  const isCertain = ({ isConditional }: Assertion): boolean => !isConditional;
  const certain = base.assertions.filter((each) => isCertain(each) && !each.followsReturn);
  const doubtful = without(
    head.assertions.filter(({ isConditional }) => isConditional),
    base.assertions.filter((each) => !certain.includes(each)),
  );
  // Branches that each check the same subject leave no way round.
  const lone = doubtful.filter(
    (each) => !doubtful.some((other) => other !== each && other.subject === each.subject && other.guard !== each.guard),
  );
  const uncertain = without(certain, head.assertions.filter(isCertain));
  const unguarded = without(uncertain, lone);
  return [
    ...missing.filter((each) => !stillMissing.includes(each)),
    ...uncertain.filter((each) => !unguarded.includes(each)),
  ];
}

/** The assertions that gave way to ones in a loop or callback that may not run. */
function leftToChance(base: BodyFacts, head: BodyFacts): Assertion[] {
  const sure = ({ assertions }: BodyFacts): Assertion[] => assertions.filter(({ mayNotRun }) => !mayNotRun);
  const unsure = ({ assertions }: BodyFacts): Assertion[] => assertions.filter(({ mayNotRun }) => mayNotRun);
  const [lost, gained] = [without(sure(base), sure(head)), without(unsure(head), unsure(base))];
  const rewritten = without(lost, gained);
  if (gained.length === 0 || rewritten.length < lost.length) return without(lost, rewritten);
  // A loop over what was checked one by one is sound once its length is asserted.
  const isCounted = sure(head).some(({ subject, matcher }) => COUNTS.test(`${subject}.${matcher}`));
  return isCounted || sure(head).length >= sure(base).length ? [] : lost;
}

/** Its assertions, less those about a literal that it has more of than before. */
function meaningful({ base, head }: Pair): Assertion[] {
  const trivial = (test: ReadTest): Assertion[] =>
    assertionsOf(test).filter((each) => each.isTrivial && !each.isConditional);
  const surplus = trivial(head).slice(trivial(base).length);
  return assertionsOf(head).filter((each) => !surplus.includes(each));
}

function fewer(test: ReadTest, summary: string, gone: Iterable<Assertion>): Problem {
  const shown = [...gone].slice(0, MOST_SHOWN).map((each) => `Gone: ${showAssertion(each)}`);
  return about(test, { kind: 'fewer-assertions', detail: [summary, ...shown].join('\n') });
}

function judgeHooks({ base, head }: Pair): Problem[] {
  if (!base.facts || !head.facts || head.facts.isPartial) return [];
  const [before, after] = [base.facts.assertionsAround, head.facts.assertionsAround];
  const lost = without(without(before, after), without(assertionsOf(head), assertionsOf(base)));
  if (lost.length <= without(after, before).length) return [];
  return [fewer(head, `Its hooks and fixtures had ${before.length} and have ${after.length}.`, lost)];
}

function judgeAssertions({ base, head }: Pair, transfers: Transfers): Problem[] {
  if (!base.facts || !head.facts) return [];
  if (head.facts.isPartial) {
    const isChanged = base.facts.fingerprint !== head.facts.fingerprint || !base.facts.isPartial;
    const cause = 'It changed and cannot be read whole, so its assertions were not compared';
    return isChanged && base.facts.assertions.length > 0 ? [about(head, { kind: 'weaker-matcher', cause })] : [];
  }
  const idle = disarmed(base.facts, head.facts);
  if (idle.length > 0) return [fewer(head, 'It can now pass without assertions that it still holds.', idle)];
  const looped = leftToChance(base.facts, head.facts);
  if (looped.length > 0) return [fewer(head, 'It now asserts in a loop or callback that may not run.', looped)];
  const [before, after] = [assertionsOf(base), meaningful({ base, head })];
  const missing = without(before, after);
  const intoHooks = without(head.facts.assertionsAround, base.facts.assertionsAround);
  const lost = after.length < before.length ? transfers.unclaimed(base, head, without(missing, intoHooks)) : missing;
  const owed = before.filter((each) => lost.includes(each) || !missing.includes(each));
  const altered = distinct(alterationsOf(owed, after), ({ detail }) => detail).map((each) => about(head, each));
  if (after.length >= owed.length) return altered;
  const unreplaced = new Set(lost);
  takePairs(unreplaced, new Set(without(after, before)), ({ subject }) => subject);
  const summary = `It had ${before.length} and has ${after.length}.`;
  return [fewer(head, summary, unreplaced), ...altered.filter(({ cause }) => !cause)];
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
  const checkProjects = createProjectCheck(base.inventory.rules, head.inventory.rules);
  const whyUnlisted = unlistedExplainer(base, head);
  const isSupport = supportLeafCheck(head.inventory.rules);
  const focus = (test: ReadTest): Problem =>
    about(test, { kind: 'newly-skipped', cause: 'A new .only hides every other test' });

  const ofPairs = matching.pairs.flatMap((pair) => {
    const [skip] = newSkipsOf(pair);
    const exclusion = checkProjects(pair.base.leaf, pair.head.leaf);
    return [
      ...(skip ? [about(pair.head, { kind: 'newly-skipped', ...skip })] : []),
      ...(!skip && pair.head.leaf.only && !pair.base.leaf.only ? [focus(pair.head)] : []),
      ...(exclusion ? [about(pair.head, { kind: 'newly-excluded', ...exclusion })] : []),
      ...judgeAssertions(pair, transfers),
      ...judgeHooks(pair),
    ];
  });
  const ofGone = matching.gone.flatMap((test) => {
    const reason = whyUnlisted(test);
    if (reason === 'unknown' || transfers.absorbs(test)) return [];
    if (reason) return [about(test, { kind: 'newly-excluded', ...reason })];
    return [
      about(test, { kind: 'removed', ...(head.textOf(test.leaf.file) === undefined && { cause: 'Its file is gone' }) }),
    ];
  });
  const ofAdded = matching.added.flatMap((test) => {
    const { leaf, facts } = test;
    const isParked =
      leaf.parked || facts?.skips.some(({ word, when }) => when.length === 0 && /^(skip|fixme)$/.test(word));
    const isEmpty = facts && !facts.isPartial && facts.assertions.length === 0;
    return [
      ...(leaf.only ? [focus(test)] : []),
      ...(isEmpty && !isParked && !isSupport(leaf) ? [about(test, { kind: 'new-without-assertion' })] : []),
    ];
  });
  return [
    ...snapshotLosses(base.inventory, head.inventory),
    ...ofGone,
    ...judgeUnlistedFiles(base, head),
    ...judgeUnlistedTests(base, head, matching),
    ...ofPairs,
    ...ofAdded,
  ];
}
