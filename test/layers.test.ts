import path from 'node:path';
import { expect, test } from 'vitest';
import { circleThrough, importGraph } from './support/import-graph.js';
import { checkout } from './support/project.js';

const BELOW_CHECKS = ['model/', 'host/', 'project/', 'scope/', 'reporter/', 'workspace/', 'change/', 'reconcile/'];

/** The folders and files of src that each folder may import, beside its own. */
const ALLOWED = {
  'model/': [],
  'host/': ['model/'],
  'reconcile/': ['model/'],
  'output/': ['model/', 'reconcile/'],
  'project/': ['model/', 'host/', 'reconcile/kinds.ts'],
  'scope/': ['model/', 'host/'],
  'reporter/': ['model/', 'host/', 'project/', 'scope/'],
  'workspace/': ['model/', 'host/', 'project/', 'scope/', 'reporter/'],
  'change/': ['model/', 'host/', 'project/', 'scope/', 'reporter/', 'workspace/'],
  'checks/': [...BELOW_CHECKS, 'output/'],
  'driver/': [...BELOW_CHECKS, 'checks/'],
  'commands/': [...BELOW_CHECKS, 'output/', 'checks/', 'driver/'],
};
const ENTRIES = ['cli.ts', 'driver.ts', 'index.ts', 'reporter.ts'];
/** An expression holds statements and a statement holds expressions, so the files of an evaluator call each other. */
const EVALUATORS = ['scope/interpreter/', 'scope/bodies/'];

const graph = importGraph(path.join(checkout, 'src'));
const files = [...graph.keys()];
const isIn = (file: string, places: string[]) => places.some((place) => file.startsWith(place));

/** The imports of a folder's files that `isRefused` picks. */
const importsOf = (folder: string, isRefused: (imported: string) => boolean) =>
  [...graph]
    .filter(([file]) => file.startsWith(folder))
    .flatMap(([file, imports]) => imports.filter(isRefused).map((imported) => `${file} imports ${imported}`));

test('every source file is an entry or is in a listed folder', () => {
  expect(files.filter((file) => !isIn(file, Object.keys(ALLOWED))).sort()).toEqual(ENTRIES);
});

test.for(Object.entries(ALLOWED))('%s imports only what it may', ([folder, allowed]) => {
  expect(importsOf(folder, (imported) => graph.has(imported) && !isIn(imported, [folder, ...allowed]))).toEqual([]);
});

test('only host starts processes', () => {
  const starters = importsOf('', (imported) => /^((node:)?child_process|execa|cross-spawn)$/.test(imported));
  expect(starters).not.toEqual([]);
  expect(starters.filter((line) => !line.startsWith('host/'))).toEqual([]);
});

test.for(['model/', 'reconcile/'])('%s reads no file', (folder) => {
  expect(importsOf(folder, (imported) => /^(node:)?fs\b/.test(imported))).toEqual([]);
});

test('no import leads back to its file, except within an evaluator', () => {
  const circles = files.map((file) => circleThrough(file, graph)).filter((circle) => circle !== undefined);
  const isRecursion = (circle: string[]) => EVALUATORS.some((folder) => circle.every((file) => isIn(file, [folder])));
  expect(circles.filter((circle) => !isRecursion(circle)).map((circle) => circle.join(' > '))).toEqual([]);
});
