// playwright-bdd generates its specs into a folder that git ignores, so only the features show what the base had.
import path from 'node:path';
import { atConfig, type Problem } from '../model/problem.js';
import { type Side, textIn } from '../scope/inventory.js';
import type { Change } from './change.js';
import { takePairs } from './tests/suite.js';

interface Scenario {
  file: string;
  line: number;
  title: string;
  steps: string[];
  /** How many tests it makes: one for each row of its examples. */
  tests: number;
}

const HEADING = /^(Scenario(?: Outline| Template)?|Example|Rule|Background):(.*)/;

function scenariosIn(side: Side, file: string): Scenario[] {
  const scenarios: Scenario[] = [];
  let [current, inExamples]: [Scenario | undefined, boolean] = [undefined, false];
  for (const [index, text] of (textIn(side, file) ?? '')
    .split('\n')
    .map((each) => each.trim())
    .entries()) {
    const [, keyword, title = ''] = HEADING.exec(text) ?? [];
    if (keyword) {
      current = { file, line: index + 1, title: title.trim(), steps: [], tests: 1 };
      if (!/Rule|Background/.test(keyword)) scenarios.push(current);
      inExamples = false;
    } else if (current && /^(Examples|Scenarios):/.test(text)) {
      // Each table's first row is its header.
      current.tests = (inExamples ? current.tests : 0) - 1;
      inExamples = true;
    } else if (current && inExamples) current.tests += Number(text.startsWith('|'));
    else if (/^[^#@]/.test(text)) current?.steps.push(text);
  }
  return scenarios;
}

export function lostScenarios({ before, after }: Change, files: string[]): Problem[] {
  const features = files.filter((file) => file.endsWith('.feature'));
  // Generated specs that are committed are compared like any other.
  const specs = files
    .filter((file) => file.endsWith('.feature.spec.js'))
    .map((file) => path.basename(file, '.spec.js'));
  const usesBdd = (file: string): boolean => textIn(before, file)?.includes('playwright-bdd') ?? false;
  if (
    features.length === 0 ||
    ![atConfig(before.inventory).file, ...Object.keys(before.inventory.sources)].some(usesBdd)
  )
    return [];
  const read = (side: Side): Set<Scenario> => new Set(features.flatMap((file) => scenariosIn(side, file)));
  const [gone, added] = [read(before), read(after)];
  const keys: ((scenario: Scenario) => string)[] = [
    ({ file, title }) => `${file}\n${title}`,
    ({ steps }) => steps.join('\n'),
    ({ title }) => title,
    ({ file, steps }) => `${file}\n${steps.at(-1)}`,
  ];
  const shrunk = keys.flatMap((key) => takePairs(gone, added, key)).filter(([old, now]) => now.tests < old.tests);
  const removed = ({ file, line, title }: Scenario, cause: string): Problem[] =>
    specs.includes(path.basename(file)) ? [] : [{ kind: 'removed', file, line, column: 1, titlePath: [title], cause }];
  return [
    ...[...gone].flatMap((scenario) => removed(scenario, 'The scenario is gone')),
    ...shrunk.flatMap(([old, now]) => removed(now, `Its examples went from ${old.tests} to ${now.tests}`)),
  ];
}
