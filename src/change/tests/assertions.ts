// What a test that was kept lost of its assertions.
import { distinct } from '../../model/collections.js';
import type { Problem } from '../../model/problem.js';
import type { Assertion, BodyFacts } from '../../scope/bodies/facts.js';
import { alterationsOf } from './expectations.js';
import { assertionsOf, type Pair, problemAt, type ReadTest, showAssertion, takePairs, without } from './suite.js';
import type { Transfers } from './transfers.js';

const MOST_SHOWN = 5;
const COUNTS = /\.(toHaveCount|toHaveLength)$|\.(length|count\(\))\.[\w.]+$/;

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
  return problemAt(test, { kind: 'fewer-assertions', detail: [summary, ...shown].join('\n') });
}

export function judgeHooks({ base, head }: Pair): Problem[] {
  if (!base.facts || !head.facts || head.facts.isPartial) return [];
  const [before, after] = [base.facts.assertionsAround, head.facts.assertionsAround];
  const lost = without(without(before, after), without(assertionsOf(head), assertionsOf(base)));
  if (lost.length <= without(after, before).length) return [];
  return [fewer(head, `Its hooks and fixtures had ${before.length} and have ${after.length}.`, lost)];
}

export function judgeAssertions({ base, head }: Pair, transfers: Transfers): Problem[] {
  if (!base.facts || !head.facts) return [];
  if (head.facts.isPartial) {
    const isChanged = base.facts.fingerprint !== head.facts.fingerprint || !base.facts.isPartial;
    const cause = 'It changed and cannot be read whole, so its assertions were not compared';
    return isChanged && base.facts.assertions.length > 0 ? [problemAt(head, { kind: 'weaker-matcher', cause })] : [];
  }

  const idle = disarmed(base.facts, head.facts);
  if (idle.length > 0) return [fewer(head, 'It can now pass without assertions that it still holds.', idle)];
  const looped = leftToChance(base.facts, head.facts);
  if (looped.length > 0) return [fewer(head, 'It now asserts in a loop or callback that may not run.', looped)];

  const before = assertionsOf(base);
  const after = meaningful({ base, head });
  const missing = without(before, after);
  const intoHooks = without(head.facts.assertionsAround, base.facts.assertionsAround);
  const lost = after.length < before.length ? transfers.unclaimed(base, head, without(missing, intoHooks)) : missing;
  // What moved to a hook or to another test is no longer owed here.
  const owed = before.filter((each) => lost.includes(each) || !missing.includes(each));
  const altered = distinct(alterationsOf(owed, after), ({ detail }) => detail).map((each) => problemAt(head, each));
  if (after.length >= owed.length) return altered;

  const unreplaced = new Set(lost);
  takePairs(unreplaced, new Set(without(after, before)), ({ subject }) => subject);
  const summary = `It had ${before.length} and has ${after.length}.`;
  return [fewer(head, summary, unreplaced), ...altered.filter(({ cause }) => !cause)];
}
