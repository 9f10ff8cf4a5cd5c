import { expect, test } from 'vitest';
import { buildProgram } from '../../src/commands/program.js';

test('--help lists each command under its question', () => {
  const [, , , ...sections] = buildProgram(async () => {})
    .helpInformation()
    .split('\n\n');
  const groups = sections.map((section) => [section.split('\n')[0], section.match(/(?<=^ {2})[a-z-]+/gm).join(' ')]);
  expect(groups).toEqual([
    ['Did every test run?', 'run verify scope'],
    [expect.stringContaining('Did every assertion run, and could it fail?'), 'red diff'],
    ['Would the tests notice if the code were wrong?', 'gate mutate'],
    ['With coding agents:', 'stop-hook automate dispatch workflow'],
    ['Setting up:', 'init help'],
  ]);
});
