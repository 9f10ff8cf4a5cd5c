// What is wrong with the assertions of one test.

import type { Check } from '../../model/checks.js';
import { distinct, groupBy } from '../../model/collections.js';
import type { Expects, Position } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { isInstalled } from '../../model/paths.js';
import { type Problem, positionName, shownAt } from '../../model/problem.js';
import type { FindingKind } from '../../model/verdict.js';
import type { CheckIndex } from './sites.js';

function problemAt(kind: FindingKind, { file, titlePath }: Leaf, at: Position): Problem {
  return { kind, file, titlePath, ...shownAt(file, at) };
}

function labelled(label: string, { file, line, column }: Position): Position & { label: string } {
  return { file, line, column, label };
}

/** What needs no run: a check that cannot fail, or that nothing awaits. */
export function flawProblems(leaf: Leaf, checks: Check[]): Problem[] {
  const flawed = leaf.parked ? [] : checks.filter(({ flaw }) => flaw);
  if (flawed.length === 0) return [];
  return distinct(flawed, positionName).map((check) => ({
    ...problemAt(check.flaw?.kind === 'cannot-fail' ? 'cannot-fail' : 'unfinished-assertion', leaf, check),
    cause: check.flaw?.reason,
  }));
}

/** The steps of a passing attempt that failed or never ended, unless the source shows that the test meant it. */
export function endingProblems(leaf: Leaf, checks: Check[], expects: Expects, index: CheckIndex): Problem[] {
  // A library's own steps are its own business, and a flawed check already has its finding.
  const isExempt = (at: Position, ways: Check[]): boolean =>
    isInstalled(at.file) || ways.some((way) => way.caught?.excused || (way.flaw && checks.includes(way)));

  const ignored = (expects.failed ?? []).flatMap(({ at, message, thenPassed }): Problem[] => {
    const ways = index.waysTo(at, checks);
    const caught = ways.find((way) => way.caught)?.caught;
    // In a loop over items, a later pass is another item's, and makes up for nothing.
    if (isExempt(at, ways) || (thenPassed && (!caught || caught.retried))) return [];
    const why = caught
      ? {
          cause: `its failure goes to ${caught.reason}, at ${positionName(caught)}`,
          related: [labelled('Caught by', caught)],
        }
      : { cause: "its failure was caught, or the test's status was overwritten" };
    return [{ ...problemAt('ignored-failure', leaf, ways[0] ?? at), ...why, detail: message }];
  });
  const unfinished = (expects.unfinished ?? []).flatMap((at): Problem[] => {
    const ways = index.waysTo(at, checks);
    if (isExempt(at, ways)) return [];
    return [{ ...problemAt('unfinished-assertion', leaf, ways[0] ?? at), cause: 'the test ended while it ran' }];
  });
  return [...ignored, ...unfinished];
}

/** One problem for each guard, at the first of the assertions that it kept from running. */
export function unreachedProblems(leaf: Leaf, unreached: Check[]): Problem[] {
  if (unreached.length === 0) return [];
  const byGuard = groupBy(distinct(unreached, positionName), ({ guard }) => (guard ? [positionName(guard)] : []));
  return [...byGuard].flatMap(([where, [first, ...others]]) => {
    if (!first?.guard) return [];
    return {
      ...problemAt('unreached-assertion', leaf, first),
      cause: `it is behind ${first.guard.reason}, at ${where}`,
      related: [labelled('Guarded by', first.guard), ...others.map((check) => labelled('Also never ran', check))],
    };
  });
}
