// The check for a range that has red or green commits.
import { titleKey } from '../../model/leaf.js';
import { atConfig } from '../../model/problem.js';
import type { GatedBehaviour, Verdict } from '../../model/verdict.js';
import { combine, notesOnLosses, short, verdictAt } from './combine.js';
import type { Commits, Snapshot } from './commits.js';
import { alterations, stepBetween } from './comparison.js';
import type { Behaviour } from './history.js';
import { type Added, greenPhase, lossesBetween, redPhase } from './phases.js';

export interface Range {
  base: Snapshot;
  head: Snapshot;
  behaviours: Behaviour[];
  allowOpen: boolean;
}

/** A verdict on tests that several behaviours may share a run for, or on one behaviour's own commit. */
interface Part {
  verdict: Verdict;
  about: Behaviour[];
}

function pairingFaults({ name, open, unfounded }: Behaviour, { head, allowOpen }: Range): Verdict[] {
  const about = { ...atConfig(head.inventory), detail: name };
  return [
    ...unfounded.map((commit) => verdictAt(commit, [{ kind: 'green-without-red', ...about }])),
    ...(allowOpen ? [] : open).map((commit) => verdictAt(commit, [{ kind: 'red-without-green', ...about }])),
  ];
}

function summaryOf(behaviour: Behaviour, parts: Part[], added: Added[]): GatedBehaviour {
  const { name, reds, greens, closings } = behaviour;
  const own = new Set(added.flatMap(({ leaves }) => leaves.map(titleKey)));
  const spoils = ({ verdict, about }: Part): boolean =>
    about.includes(behaviour) &&
    verdict.findings.some(
      ({ severity, file, titlePath }) =>
        severity === 'error' && (about.length === 1 || !titlePath || own.has(titleKey({ file, titlePath }))),
    );
  const check = closings.size > 0 ? 'red-then-green' : reds.length > 0 ? 'red-only' : 'none';
  return { name, check, red: reds, green: greens, tests: own.size, proven: !parts.some(spoils) };
}

function noteOn({ name, check, red, green, proven }: GatedBehaviour): string {
  const listed = (word: string, commits: string[]): string => `${word} ${commits.map(short).join(', ') || 'missing'}`;
  const made = { 'red-then-green': 'red, then green', 'red-only': 'red only', none: 'nothing was run' }[check];
  return `"${name}" is ${proven ? 'proven' : 'not proven'}: ${made} (${listed('red', red)}; ${listed('green', green)}).`;
}

export async function proveRedThenGreen(commits: Commits, range: Range): Promise<Verdict> {
  const { base, head, behaviours } = range;
  const parts: Part[] = [];
  const added = new Map<string, Added>();
  const addedBy = (reds: string[]): Added[] => reds.flatMap((red) => added.get(red) ?? []);
  for (const behaviour of behaviours) {
    const verdicts = pairingFaults(behaviour, range);
    for (const red of behaviour.reds) {
      const phase = await redPhase(commits, red);
      added.set(red, phase);
      verdicts.push(phase.verdict);
    }
    for (const green of behaviour.greens)
      verdicts.push(await lossesBetween(await commits.parentOf(green), await commits.at(green)));
    parts.push(...verdicts.map((verdict) => ({ verdict, about: [behaviour] })));
  }

  // A later red commit may extend the hooks that earlier tests share.
  const vetted = [...added.values()].map(({ at }) => at);
  const tip = head.revision.commit;
  for (const behaviour of behaviours) {
    for (const [green, reds] of behaviour.closings) {
      if (green === tip) continue;
      const verdict = await greenPhase(commits, addedBy(reds), await commits.at(green), vetted);
      parts.push({ verdict, about: [behaviour] });
    }
    for (const { at, leaves } of addedBy(behaviour.open))
      parts.push({ verdict: verdictAt(tip, await alterations(leaves, at, head, vetted)), about: [behaviour] });
  }
  const closed = behaviours.filter(({ closings }) => closings.size > 0);
  const closedReds = closed.flatMap(({ reds, open }) => reds.filter((red) => !open.includes(red)));
  parts.push({ verdict: await greenPhase(commits, addedBy(closedReds), head, vetted), about: closed });

  const whole = await stepBetween(base, head);
  const verdicts = parts.map((part) => part.verdict);
  const verdict = combine(verdicts, closed.length > 0 ? 'pass' : 'red-verified');
  const summaries = behaviours.map((behaviour) => summaryOf(behaviour, parts, addedBy(behaviour.reds)));
  const checked = new Set(verdict.tests.map(titleKey));
  const others = whole.added.filter((leaf) => !checked.has(titleKey(leaf))).length;
  const unchecked = others > 0 ? [`New tests that no red commit added, and that were not checked: ${others}.`] : [];
  return {
    ...verdict,
    gate: { check: 'commits', base: base.revision.commit, head: tip, behaviours: summaries },
    notes: [...summaries.map(noteOn), ...unchecked, ...notesOnLosses(whole.losses, verdict), ...verdict.notes],
  };
}
