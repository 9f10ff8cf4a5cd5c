// The check for a range that has red or green commits.
import { titleKey } from '../../model/leaf.js';
import { atConfig } from '../../model/problem.js';
import type { GatedBehaviour } from '../../model/verdict.js';
import { addCommits } from '../../reconcile/commits.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { weigh } from '../../reconcile/weigh.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import type { BehaviourCommits } from './history.js';
import { GATE_POLICY } from './policy.js';
import { alterationsAt, greenPhase, lossesBetween, type RedCommit, readRed, redPhase } from './steps.js';
import { newTests, notesOnLosses } from './test-rules.js';

export interface MarkedRange {
  base: string;
  head: string;
  behaviours: BehaviourCommits[];
  allowOpen: boolean;
}

/** One step's facts. Several behaviours share the run at the head. */
interface GateStep {
  facts: Facts;
  about: BehaviourCommits[];
}

function unpairedCommits({ name, open, unfounded }: BehaviourCommits, head: SuiteAtCommit, allowOpen: boolean): Facts {
  const about = { ...atConfig(head.inventory), detail: name };
  return {
    problems: [
      ...unfounded.map((commit) => ({ kind: 'green-without-red' as const, ...about, commit })),
      ...(allowOpen ? [] : open).map((commit) => ({ kind: 'red-without-green' as const, ...about, commit })),
    ],
  };
}

function summaryOf(behaviour: BehaviourCommits, steps: GateStep[], redCommits: RedCommit[]): GatedBehaviour {
  const { name, reds, greens, closings } = behaviour;
  const own = new Set(redCommits.flatMap(({ leaves }) => leaves.map(titleKey)));
  const fails = ({ facts, about }: GateStep): boolean =>
    about.includes(behaviour) &&
    weigh(facts, GATE_POLICY).errors.some(
      ({ file, titlePath }) => about.length === 1 || !titlePath || own.has(titleKey({ file, titlePath })),
    );
  const check = closings.size > 0 ? 'red-then-green' : reds.length > 0 ? 'red-only' : 'none';
  return { name, check, red: reds, green: greens, tests: own.size, proven: !steps.some(fails) };
}

function noteOn({ name, check, red, green, proven }: GatedBehaviour): string {
  const listed = (word: string, commits: string[]): string => `${word} ${commits.map(short).join(', ') || 'missing'}`;
  const made = { 'red-then-green': 'red, then green', 'red-only': 'red only', none: 'nothing was run' }[check];
  return `"${name}" is ${proven ? 'proven' : 'not proven'}: ${made} (${listed('red', red)}; ${listed('green', green)}).`;
}

async function notesOnOtherCommits(commits: Commits, { base, head }: MarkedRange, facts: Facts): Promise<string[]> {
  const whole = await commits.changeBetween(await commits.at(base), await commits.at(head));
  const checked = new Set(facts.tests?.map(titleKey));
  const unchecked = newTests(whole).filter((leaf) => !checked.has(titleKey(leaf))).length;
  return [
    ...(unchecked > 0 ? [`New tests that no red commit added, and that were not checked: ${unchecked}.`] : []),
    ...notesOnLosses(whole, facts.problems),
  ];
}

export async function redThenGreen(commits: Commits, range: MarkedRange): Promise<Facts> {
  const { base, behaviours, allowOpen } = range;
  const redCommits = new Map<string, RedCommit>();
  for (const red of behaviours.flatMap(({ reds }) => reds)) redCommits.set(red, await readRed(commits, red));
  const redsNamed = (ids: string[]): RedCommit[] => ids.flatMap((id) => redCommits.get(id) ?? []);
  const everyRed = [...redCommits.values()].map(({ suite }) => suite);
  const head = await commits.at(range.head);
  const steps: GateStep[] = [];

  for (const behaviour of behaviours) {
    const add = (facts: Facts): number => steps.push({ facts, about: [behaviour] });
    add(unpairedCommits(behaviour, head, allowOpen));
    for (const red of redsNamed(behaviour.reds)) add(await redPhase(commits, red));
    for (const green of behaviour.greens)
      add(await lossesBetween(commits, await commits.parentOf(green), await commits.at(green)));
    for (const [green, reds] of behaviour.closings)
      if (green !== head.commit) add(await greenPhase(commits, redsNamed(reds), await commits.at(green), everyRed));
    add(await alterationsAt(commits, redsNamed(behaviour.open), head, everyRed));
  }
  const closed = behaviours.filter(({ closings }) => closings.size > 0);
  const closedReds = closed.flatMap(({ reds, open }) => reds.filter((red) => !open.includes(red)));
  steps.push({ facts: await greenPhase(commits, redsNamed(closedReds), head, everyRed), about: closed });

  const facts = addCommits(
    steps.map((step) => step.facts),
    GATE_POLICY,
  );
  const summaries = behaviours.map((behaviour) => summaryOf(behaviour, steps, redsNamed(behaviour.reds)));
  const notes = [...summaries.map(noteOn), ...(await notesOnOtherCommits(commits, range, facts))];
  return addFacts({ gate: { check: 'commits', base, head: head.commit, behaviours: summaries }, notes }, facts);
}
