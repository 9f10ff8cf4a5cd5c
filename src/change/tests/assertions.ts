// What a test that was kept lost of its assertions.
import { groupBy } from '../../model/collections.js';
import type { Problem } from '../../model/problem.js';
import type { Assertion, BodyFacts } from '../../scope/bodies/facts.js';
import { type Alteration, compareAssertions } from './expectations.js';
import { assertionsOf, type Pair, problemAt, type ReadTest, showAssertion, without } from './suite.js';
import { changedSurroundings } from './surroundings.js';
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

/** One finding for each kind of change to a test. */
function grouped(test: ReadTest, alterations: Alteration[]): Problem[] {
  return [...groupBy(alterations, ({ kind, cause }) => [`${kind} ${cause}`]).values()].map((group) => {
    const details = [...new Set(group.map(({ detail }) => detail))];
    const more = details.length > MOST_SHOWN ? [`And ${details.length - MOST_SHOWN} more.`] : [];
    return problemAt(test, {
      ...(group[0] as Alteration),
      detail: [...details.slice(0, MOST_SHOWN), ...more].join('\n'),
    });
  });
}

/** Actions and assertions wait for their own element, so a wait for one of those was never needed. */
function lostWaits(base: BodyFacts, head: BodyFacts): Assertion[] {
  const sure = ({ waits }: BodyFacts): Assertion[] => waits.filter(({ isConditional }) => !isConditional);
  const uses = [
    ...head.steps.filter((step) => !/\.(waitFor\w*|is[A-Z]\w+|count)\(/.test(step)),
    ...head.assertions.map(({ subject }) => subject),
  ];
  const lost = without(sure(base), sure(head)).filter(({ subject, matcher, expected }) => {
    if (matcher === 'waitForURL')
      return !head.assertions.some((each) => each.matcher === 'toHaveURL' && each.expected === expected);
    const element = matcher === 'waitForSelector' ? expected : subject;
    return (
      !/^waitFor(Selector)?$/.test(matcher) ||
      /hidden|detached/.test(expected) ||
      !uses.some((use) => use.includes(element))
    );
  });
  return lost.length > without(sure(head), sure(base)).length ? lost : [];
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
    return isChanged && base.facts.assertions.length > 0 ? [problemAt(head, { kind: 'changed-check', cause })] : [];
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
  // What moved to a hook or to another test is no longer owed here, and its actions and waits may have gone with it.
  const owed = before.filter((each) => lost.includes(each) || !missing.includes(each));
  const isSplit = owed.length < before.length;
  const { altered, gone, spare } = compareAssertions(owed, after);
  const waits = isSplit ? [] : lostWaits(base.facts, head.facts);
  return [
    ...(gone.length > 0 ? [fewer(head, `It had ${before.length} and has ${after.length}.`, gone)] : []),
    ...(waits.length > spare ? [fewer(head, 'It lost a wait or a throw that could fail it.', waits)] : []),
    ...grouped(head, [...altered, ...(isSplit ? [] : changedSurroundings(base.facts, head.facts))]),
  ];
}
