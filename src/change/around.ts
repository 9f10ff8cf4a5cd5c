// What a change did to the files around the tests: the config, snapshots, data and Gherkin features.
import { isScript } from '../model/paths.js';
import { type Problem, wholeFile } from '../model/problem.js';
import { isSpec } from '../project/roles.js';
import { textIn } from '../scope/inventory.js';
import type { Change } from './change.js';
import { configProblems } from './config-losses.js';
import { lostScenarios } from './scenarios.js';

const SNAPSHOT = /(-snapshots|__(snap|screen)shots__)\/|\.aria\.ya?ml$/;
const SHORT_TEXT = /^[^\p{Cc}\uFFFD]{0,120}$/u;

function rowsIn(file: string, text: string): number {
  const row = /\.ya?ml$/i.test(file) ? /^\s*- /gm : /^[^\S\n]*[^\s#]/gm;
  return /\.(csv|tsv|txt|jsonl|ndjson|ya?ml)$/i.test(file) ? (text.match(row)?.length ?? 0) : 0;
}

function dataProblems(file: string, { before, after, roleOf, changed, removed }: Change): Problem[] {
  const isSource = Object.hasOwn(before.inventory.sources, file);
  if (isScript(file) || !(isSource || SNAPSHOT.test(file) || roleOf(file) === 'test')) return [];
  const [old, now] = [before, after].map((side) => textIn(side, file)?.replaceAll('\r\n', '\n').trim());
  if (old === undefined || now === undefined || old === now || /\.(md|feature)$/.test(file)) return [];

  // Where a package parses the file, the source lists no test that could be missed.
  const [rows, rowsNow] = [rowsIn(file, old), rowsIn(file, now)];
  if (isSource && rowsNow < rows && before.inventory.unresolved.some(({ listable }) => listable))
    return [
      { kind: 'removed', ...wholeFile(file), cause: `Tests come from its rows, which went from ${rows} to ${rowsNow}` },
    ];
  // The comparison of the tests has seen what they import or come from.
  if (isSource && (changed.length + removed.length > 0 || roleOf(file) !== 'test' || rowsNow > rows)) return [];
  if (!SNAPSHOT.test(file)) return [{ kind: 'changed-expectation', ...wholeFile(file), cause: 'Test data changed' }];

  const [spec = file] = file.split('-snapshots/');
  const detail = SHORT_TEXT.test(old) && SHORT_TEXT.test(now) ? `${file}\nBefore: ${old}\nAfter:  ${now}` : file;
  const place = wholeFile(isSpec(spec, after.inventory) ? spec : file);
  return [{ kind: 'changed-expectation', ...place, cause: 'A snapshot was rewritten', detail }];
}

/** `files` are all that differ, from the project root. */
export function problemsAround(change: Change, files: string[]): Problem[] {
  return [
    ...configProblems(change.before, change.after),
    ...lostScenarios(change, files),
    ...files.flatMap((file) => dataProblems(file, change)),
  ];
}
