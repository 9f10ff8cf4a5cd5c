import type { Check } from '../../model/checks.js';
import { groupBy } from '../../model/collections.js';
import type { Attempt } from '../../model/evidence.js';
import { type Problem, positionName } from '../../model/problem.js';
import { supportProjects } from '../../model/projects.js';
import type { Facts } from '../facts.js';
import { KINDS } from '../kinds.js';
import type { Account, Slot } from '../ledger.js';
import { aboutSlots, type Judgement } from '../rules/passing.js';
import { attemptsOf, isPass } from '../slot-state.js';
import { endingProblems, flawProblems, unreachedProblems } from './problems.js';
import { type HowFarRun, type JudgedSuite, reachOf } from './reach.js';
import type { CheckIndex } from './sites.js';

function passesIn({ executions }: Slot): Attempt[] {
  return attemptsOf(executions).filter(isPass);
}

function isRealInBody({ constant, flaw, inHook }: Check): boolean {
  return !constant && !inHook && flaw?.kind !== 'cannot-fail';
}

function placeOf({ file, declaredIn = file, line, column }: Problem): string {
  return positionName({ file: declaredIn, line, column });
}

/** One problem for each assertion that failed or never ended, with the projects in which it did. */
function badEndings({ leaf, slots }: Account, checks: Check[], index: CheckIndex): Problem[] {
  const endedBadly = ({ expects }: Attempt): unknown => expects?.failed ?? expects?.unfinished;
  if (!slots.some(({ executions }) => executions.some(({ attempts }) => attempts.some(endedBadly)))) return [];
  const found = slots.flatMap((slot) =>
    passesIn(slot)
      .flatMap(({ expects }) => (expects ? endingProblems(leaf, checks, expects, index) : []))
      .map((problem) => ({ problem, project: slot.project })),
  );
  const alike = groupBy(found, ({ problem }) => [`${problem.kind} ${placeOf(problem)}`]);
  return [...alike.values()].map((same) => ({
    ...(same[0]?.problem as Problem),
    projects: [...new Set(same.map(({ project }) => project))],
  }));
}

/** A test that passed, and whose own body checked nothing. Setup and teardown projects need no check. */
function lackOfCheck({ leaf, slots }: Account, checks: Check[], index: CheckIndex, support: Set<string>): Problem[] {
  const passing = slots.filter((slot) => !support.has(slot.project) && passesIn(slot).length > 0);
  const real = checks.filter(isRealInBody);
  if (leaf.mayCheckMore || real.some(({ form }) => form !== 'expect')) return [];
  // A step that the source does not explain counts as a check.
  const isAt = (step: Check, among: Check[]): boolean =>
    among.some(({ file, line, column }) => line === step.line && column === step.column && file === step.file);
  const counts = (step: Check | undefined): boolean => !step || isAt(step, real) || !isAt(step, checks);
  const asserted = (attempt: Attempt): boolean =>
    attempt.assertions !== 0 && (!attempt.expects || index.ranIn(attempt).some(counts));
  const hasCheck = passing.some((slot) => passesIn(slot).some(asserted));
  return passing.length === 0 || hasCheck ? [] : [aboutSlots('no-assertion', leaf, passing)];
}

/** Counts each assertion once. One that an excused guard kept from running is not owed. */
function countsOf(
  checks: Set<Check>,
  reach: (check: Check) => HowFarRun,
  faulty: Set<string>,
  index: CheckIndex,
): Facts['counts'] {
  const isAssertion = (check: Check): unknown =>
    checks.has(check) && (check.flaw || !(check.constant || check.form === 'wait' || check.form === 'throw'));
  const counts = { assertions: 0, assertionsProven: 0, assertionsNotMeasured: 0 };
  for (const check of checks) {
    const ways = index.allAt(check).filter(isAssertion);
    if (ways[0] !== check) continue;
    const state = faulty.size > 0 && faulty.has(positionName(check)) ? 'ran' : reach(check);
    if (state === 'never' && ways.every(({ guard }) => guard?.excused)) continue;
    counts.assertions++;
    if (state === 'passed') counts.assertionsProven++;
    else if (state !== 'ran') counts.assertionsNotMeasured++;
  }
  return counts.assertions > 0 ? counts : {};
}

/** Adds what the assertions of each test show to its judgement. `judgements` is in the order of `accounts`. */
export function judgeAssertions(
  accounts: Account[],
  judgements: Judgement[],
  suite: JudgedSuite,
  index: CheckIndex,
): { judgements: Judgement[]; facts: Facts } {
  const reach = reachOf(accounts, suite, index);
  const support = new Set(suite.lanes.flatMap(({ inventory }) => [...supportProjects(inventory.rules)]));
  const isUnreached = (check: Check): boolean =>
    check.guard !== undefined && !check.guard.excused && !check.constant && !check.flaw && reach(check) === 'never';
  const owed = new Set<Check>();
  const faulty = new Set<string>();
  const further: Problem[] = [];

  const judged = judgements.map((judgement, position): Judgement => {
    const account = accounts[position] as Account;
    const { leaf, passed, problems } = judgement;
    const checks = leaf.parked ? [] : index.checksOf(leaf);
    for (const check of checks) owed.add(check);
    const unreached = passed ? checks.filter(isUnreached) : [];
    const found = [
      ...badEndings(account, checks, index),
      ...flawProblems(leaf, checks),
      ...unreachedProblems(leaf, unreached),
    ];
    for (const place of [...found.map(placeOf), ...unreached.map(positionName)]) faulty.add(place);
    // A test that failed or has no result keeps its one finding.
    if (problems.some(({ kind }) => !KINDS[kind].adjustable)) return judgement;
    further.push(...found.slice(1));
    const all = [...problems, ...found.slice(0, 1), ...lackOfCheck(account, checks, index, support)];
    if (all.length === problems.length) return judgement;
    return { ...judgement, proven: judgement.proven && found.length === 0, problems: all };
  });
  return { judgements: judged, facts: { problems: further, counts: countsOf(owed, reach, faulty, index) } };
}
