import { identityOf } from '../../model/leaf.js';
import { supportProjects } from '../../model/projects.js';
import type { Problem } from '../problem.js';
import { createProjectCheck, whyUnlisted } from './exclusions.js';
import { alterationsOf } from './expectations.js';
import type { Matching } from './matching.js';
import { newSkipsOf } from './skips.js';
import { assertionsOf, type Pair, type Suite, showAssertion, type Test, takePairs, without } from './suite.js';
import { findTransfers, type Transfers } from './transfers.js';

const MOST_SHOWN = 5;

const about = ({ leaf }: Test, rest: Omit<Problem, 'file' | 'line' | 'column'>): Problem => ({
  ...identityOf(leaf),
  ...rest,
});

function judgeAssertions({ base, head }: Pair, transfers: Transfers): Problem[] {
  if (!base.facts || !head.facts || head.facts.isPartial) return [];
  const [before, after] = [assertionsOf(base), assertionsOf(head)];
  const missing = without(before, after);
  const intoHooks = without(head.facts.assertionsAround, base.facts.assertionsAround);
  const lost = after.length < before.length ? transfers.unclaimed(base, head, without(missing, intoHooks)) : missing;
  const owed = before.filter((each) => lost.includes(each) || !missing.includes(each));
  const problems = alterationsOf(owed, after).map((alteration) => about(head, alteration));
  const distinct = [...new Map(problems.map((problem) => [problem.detail, problem])).values()];
  if (after.length >= owed.length) return distinct;
  const unreplaced = new Set(lost);
  takePairs(unreplaced, new Set(without(after, before)), ({ subject }) => subject);
  const shown = [...unreplaced].slice(0, MOST_SHOWN).map((each) => `Gone: ${showAssertion(each)}`);
  const detail = [`It had ${before.length} and has ${after.length}.`, ...shown].join('\n');
  return [about(head, { kind: 'fewer-assertions', detail }), ...distinct.filter(({ cause }) => !cause)];
}

/** Files whose tests were never listed have no leaf to miss. */
function judgeUnlistedFiles(base: Suite, head: Suite): Problem[] {
  const filesOf = ({ inventory }: Suite): Set<string> => new Set(inventory.unresolved.map(({ file }) => file));
  const [before, after] = [filesOf(base), filesOf(head)];
  const listed = new Set(base.tests.map(({ leaf }) => leaf.file));
  let successors = [...after].filter((file) => base.textOf(file) === undefined).length;
  return [...before].flatMap((file): Problem[] => {
    if (listed.has(file) || file in head.inventory.sources) return [];
    const place = { file, line: 1, column: 1 };
    if (head.textOf(file) !== undefined)
      return [{ kind: 'newly-excluded', ...place, cause: 'No project collects its file now' }];
    return successors-- > 0 ? [] : [{ kind: 'removed', ...place, cause: 'Its file is gone' }];
  });
}

/** What a change took from a suite. */
export function judgeChange(base: Suite, head: Suite, matching: Matching): Problem[] {
  const transfers = findTransfers(matching);
  const checkProjects = createProjectCheck(base.inventory.rules, head.inventory.rules);
  const support = supportProjects(head.inventory.rules);
  const focus = (test: Test): Problem =>
    about(test, { kind: 'newly-skipped', cause: 'A new .only hides every other test' });

  const ofPairs = matching.pairs.flatMap((pair) => {
    const [skip] = newSkipsOf(pair);
    const exclusion = checkProjects(pair.base.leaf, pair.head.leaf);
    return [
      ...(skip ? [about(pair.head, { kind: 'newly-skipped', ...skip })] : []),
      ...(!skip && pair.head.leaf.only && !pair.base.leaf.only ? [focus(pair.head)] : []),
      ...(exclusion ? [about(pair.head, { kind: 'newly-excluded', ...exclusion })] : []),
      ...judgeAssertions(pair, transfers),
    ];
  });
  const ofGone = matching.gone.flatMap((test) => {
    const reason = whyUnlisted(test, base, head);
    if (reason === 'unknown' || transfers.absorbs(test)) return [];
    if (reason) return [about(test, { kind: 'newly-excluded', ...reason })];
    return [
      about(test, { kind: 'removed', ...(head.textOf(test.leaf.file) === undefined && { cause: 'Its file is gone' }) }),
    ];
  });
  const ofAdded = matching.added.flatMap((test) => {
    const { leaf, facts } = test;
    const isSupport = leaf.projects.length > 0 && leaf.projects.every((id) => support.has(id));
    const isParked = leaf.parked || facts?.skips.some(({ word, when }) => when.length === 0 && /skip|fixme/.test(word));
    const isEmpty = facts && !facts.isPartial && facts.assertions.length === 0;
    return [
      ...(leaf.only ? [focus(test)] : []),
      ...(isEmpty && !isParked && !isSupport ? [about(test, { kind: 'new-without-assertion' })] : []),
    ];
  });
  return [...ofGone, ...judgeUnlistedFiles(base, head), ...ofPairs, ...ofAdded];
}
