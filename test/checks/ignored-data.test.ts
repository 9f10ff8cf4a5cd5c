import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outdatedByData } from '../../src/checks/ignored-data.js';

test.each([
  ['an ignored file, edited after the run', { ran: 1, edited: 2 }, ['rows.csv']],
  ['an ignored file, edited before the run', { ran: 2, edited: 1 }, []],
  ['a file that the run hashed', { ran: 1, edited: 2, untracked: { 'rows.csv': 'h' } }, []],
  ['a tracked file', { ran: 1, edited: 2, tracked: { 'rows.csv': 'h' } }, []],
])('data outdates a run by its time only if nothing hashed it: %s', (_, { ran, edited, tracked, untracked }, files) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'data-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const minute = (count) => new Date(Date.now() + count * 60_000);
  fs.writeFileSync(path.join(root, 'rows.csv'), 'a');
  fs.utimesSync(path.join(root, 'rows.csv'), minute(edited), minute(edited));
  const inventory = { sources: { 'rows.csv': 'h' }, tracked, configDir: '.', leaves: [{ projects: ['p'] }] };
  const run = {
    startedAt: minute(ran).toISOString(),
    rules: { globalScripts: [] },
    sources: {},
    unversioned: {},
    git: { untracked },
  };
  expect(outdatedByData(inventory, [run], root).map(({ file }) => file)).toEqual(files);
});
