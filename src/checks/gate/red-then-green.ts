// The check for a range that has red or green commits.
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { atConfig } from '../../model/problem.js';
import type { GatedBehaviour } from '../../model/verdict.js';
import { addCommits } from '../../reconcile/commits.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { weigh } from '../../reconcile/weigh.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import type { BehaviourCommits } from './history.js';
import { GATE_POLICY } from './policy.js';
import {
  alterationsAt,
  followToHead,
  greenPhase,
  lossesBetween,
  type RedCommit,
  readRed,
  redPhase,
  runAt,
} from './steps.js';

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

export function unpairedCommits(
  { name, open, unfounded }: BehaviourCommits,
  head: SuiteAtCommit,
  allowOpen: boolean,
): Facts {
  const about = { ...atConfig(head.inventory), detail: name };
  return {
    problems: [
      ...unfounded.map((commit) => ({ kind: 'green-without-red' as const, ...about, commit })),
      ...(allowOpen ? [] : open).map((commit) => ({ kind: 'red-without-green' as const, ...about, commit })),
    ],
  };
}

function summaryOf(behaviour: BehaviourCommits, steps: GateStep[], added: Leaf[], atHead: Leaf[] = []): GatedBehaviour {
  const { name, reds, greens, closings } = behaviour;
  const own = new Set([...added, ...atHead].map(titleKey));
  const fails = ({ facts, about }: GateStep): boolean =>
    about.includes(behaviour) &&
    weigh(facts, GATE_POLICY).errors.some(
      ({ file, titlePath }) => about.length === 1 || !titlePath || own.has(titleKey({ file, titlePath })),
    );
  const check = closings.size > 0 ? 'red-then-green' : reds.length > 0 ? 'red-only' : 'none';
  return { name, check, red: reds, green: greens, tests: added.length, proven: !steps.some(fails) };
}

function noteOn({ name, check, red, green, proven }: GatedBehaviour): string {
  const listed = (word: string, commits: string[]): string => `${word} ${commits.map(short).join(', ') || 'missing'}`;
  const made = { 'red-then-green': 'red, then green', 'red-only': 'red only', none: 'nothing was run' }[check];
  return `"${name}" is ${proven ? 'proven' : 'not proven'}: ${made} (${listed('red', red)}; ${listed('green', green)}).`;
}

export async function redThenGreen(commits: Commits, range: MarkedRange): Promise<Facts> {
  const { base, behaviours, allowOpen } = range;
  const redCommits = new Map<string, RedCommit>();
  for (const red of behaviours.flatMap(({ reds }) => reds)) redCommits.set(red, await readRed(commits, red));
  const redsNamed = (ids: string[]): RedCommit[] => ids.flatMap((id) => redCommits.get(id) ?? []);
  const addedBy = (ids: string[]): Leaf[] => redsNamed(ids).flatMap(({ leaves }) => leaves);
  const everyRed = [...redCommits.values()].map(({ suite }) => suite);
  const head = await commits.at(range.head);
  const steps: GateStep[] = [];
  const owedAtHead = new Map<BehaviourCommits, Leaf[]>();

  for (const behaviour of behaviours) {
    const add = (facts: Facts): number => steps.push({ facts, about: [behaviour] });
    add(unpairedCommits(behaviour, head, allowOpen));
    for (const red of redsNamed(behaviour.reds)) add(await redPhase(commits, red, await commits.at(base)));
    for (const green of behaviour.greens)
      add(await lossesBetween(commits, await commits.parentOf(green), await commits.at(green)));
    for (const [commit, ids] of behaviour.closings) {
      const green = await commits.at(commit);
      add(await greenPhase(commits, redsNamed(ids), green, everyRed));
      for (const red of green === head ? [] : redsNamed(ids)) {
        const { kept, facts } = await followToHead(commits, red, green, head);
        add(facts);
        owedAtHead.set(behaviour, [...(owedAtHead.get(behaviour) ?? []), ...kept]);
      }
    }
    add(await alterationsAt(commits, redsNamed(behaviour.open), head, everyRed));
  }
  const atHead = await runAt(commits, head, [...new Set([...owedAtHead.values()].flat())], 'green');
  steps.push({ facts: atHead, about: [...owedAtHead.keys()] });

  // A test that was renamed counts once, by its name at the head.
  const isAtHead = new Set(head.inventory.leaves.map(titleKey));
  const facts = addCommits(
    steps.map(({ facts: step }) => ({ ...step, tests: step.tests?.filter((test) => isAtHead.has(titleKey(test))) })),
    GATE_POLICY,
  );
  const summaries = behaviours.map((behaviour) =>
    summaryOf(behaviour, steps, addedBy(behaviour.reds), owedAtHead.get(behaviour)),
  );
  const notes = summaries.map(noteOn);
  return addFacts({ gate: { check: 'commits', base, head: head.commit, behaviours: summaries }, notes }, facts);
}
