// The gate's table, in words that every format shares.
import { placeName } from '../model/leaf.js';
import type { GatedTest, Verdict } from '../model/verdict.js';
import type { Style } from './screen.js';

export const GATE_TITLE = 'Changed tests';
export const GATE_COLUMNS = ['Meaning', 'Old test, new code', 'New test, old code', 'Test'];

export type Tone = Extract<Style, 'red' | 'yellow' | 'green' | 'dim'>;

/** The gravest first, which is also the order of the rows. */
const MEANINGS: Record<GatedTest['meaning'], [label: string, tone: Tone]> = {
  weakened: ['weakened', 'red'],
  removed: ['removed', 'red'],
  unproven: ['unproven', 'red'],
  'expectation-moved': ['expectation moved', 'yellow'],
  'proves-change': ['proves the change', 'green'],
  'already-passed': ['already passed', 'dim'],
  refactored: ['refactored', 'dim'],
};

const RESULTS: Record<GatedTest['oldTestOnNewCode'], string> = {
  passed: 'passes',
  failed: 'fails',
  flaky: 'flaky',
  'not-run': 'not run',
  none: '–',
};

export interface GateRow {
  meaning: string;
  tone: Tone;
  results: string[];
  test: string;
  detail?: string;
}

export function gateRows({ gate }: Verdict): GateRow[] {
  const order = Object.keys(MEANINGS);
  return (gate?.tests ?? [])
    .toSorted((a, b) => order.indexOf(a.meaning) - order.indexOf(b.meaning))
    .map((test) => {
      const [meaning, tone] = MEANINGS[test.meaning];
      const results = [RESULTS[test.oldTestOnNewCode], RESULTS[test.newTestOnOldCode]];
      return { meaning, tone, results, test: placeName(test), detail: test.detail };
    });
}
