import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { toPosix } from '../src/model/paths.js';
import { checkout } from './support/project.js';

const LAYERS = ['model', 'host', 'scope', 'reporter', 'reconcile', 'output', 'checks', 'driver', 'commands'];
const ENTRIES = ['cli', 'index', 'reporter', 'driver'];

const src = path.join(checkout, 'src');
const files = fs
  .readdirSync(src, { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map(toPosix);
const imports = files.flatMap((file) =>
  ts
    .preProcessFile(fs.readFileSync(path.join(src, file), 'utf8'), true, true)
    .importedFiles.map(({ fileName }) => ({ file, specifier: fileName })),
);

/** The position of a file's layer, with the entries last, or -1 for a file that is in none. */
function layerOf(file) {
  return ENTRIES.includes(file.replace(/\.[jt]s$/, '')) ? LAYERS.length : LAYERS.indexOf(file.split('/')[0]);
}

test('every source file is in a layer or is an entry', () => {
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
});

test('a layer imports only from itself and the layers before it', () => {
  const local = imports.filter(({ specifier }) => specifier.startsWith('.'));
  expect(local).not.toEqual([]);
  expect(
    local.filter(({ file, specifier }) => layerOf(path.posix.join(file, '..', specifier)) > layerOf(file)),
  ).toEqual([]);
});

test('only host starts processes', () => {
  const starters = imports.filter(({ specifier }) => /^(node:)?child_process$/.test(specifier));
  expect(starters.filter(({ file }) => !file.startsWith('host/'))).toEqual([]);
});
