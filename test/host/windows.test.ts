// Windows's refusals are imitated here. `npm run check:windows` runs the commands on its Node.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { writeAtomically } from '../../src/host/atomic-write.js';
import { findProgram } from '../../src/host/process/programs.js';
import { removeFolder, temporaryRoot } from '../../src/host/temporary.js';
import { makeLink } from '../../src/workspace/tree/mirror.js';

let folder: string;
const at = (name) => path.join(folder, name);
const runOn = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
const refuse = () => {
  throw Object.assign(new Error('not permitted'), { code: 'EPERM' });
};

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(temporaryRoot(), 'windows-'));
});
afterEach(() => {
  vi.restoreAllMocks();
  return removeFolder(folder);
});

test('a write waits for a file that is open, on Windows only', () => {
  const rename = vi.spyOn(fs, 'renameSync');
  runOn('win32');
  rename.mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  writeAtomically(at('a'), 'first');
  runOn('linux');
  rename.mockImplementationOnce(refuse);
  expect(() => writeAtomically(at('a'), 'second')).toThrow('not permitted');
  expect(fs.readFileSync(at('a'), 'utf8')).toBe('first');
});

test('a file that stays open is an error, and keeps its content', () => {
  writeAtomically(at('a'), 'first');
  runOn('win32');
  vi.spyOn(fs, 'renameSync').mockImplementation(refuse);
  vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  expect(() => writeAtomically(at('a'), 'second')).toThrow('not permitted');
  expect([fs.readdirSync(folder), fs.readFileSync(at('a'), 'utf8')]).toEqual([['a'], 'first']);
});

test('a link that Windows refuses names the remedy', () => {
  vi.spyOn(fs, 'symlinkSync').mockImplementation(refuse);
  runOn('win32');
  expect(() => makeLink(at('a'), at('b'), at('c'))).toThrow('Developer Mode');
  runOn('linux');
  expect(() => makeLink(at('a'), at('b'), at('c'))).toThrow('not permitted');
});

test("Windows takes npm's shim, and Linux the script beside it", () => {
  for (const name of ['agent', 'agent.cmd']) fs.writeFileSync(at(name), '', { mode: 0o755 });
  runOn('win32');
  expect(findProgram('agent', { Path: folder })).toBe(at('agent.cmd'));
  runOn('linux');
  expect(findProgram('agent', { PATH: folder })).toBe(at('agent'));
});
