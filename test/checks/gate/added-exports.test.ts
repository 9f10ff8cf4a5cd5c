import { expect, test } from 'vitest';
import { onlyAddsExports } from '../../../src/checks/gate/added-exports.js';

test.each([
  ['export const a = 1;', '/* new */ export const a=1; export function b() {}', true],
  ['const a = 1, b = 2; export { a };', 'const a = 1, b = 2; export { a, b };', true],
  ['function a() {} module.exports = { a };', 'function a() {} function b() {} module.exports = { a, b };', true],
  ['let a, b; module.exports = { a };', 'let a, b; module.exports = { a, b };', true],
  ['exports.a = 1;', 'exports.a = 1; exports.b = 2;', true],
  ['exports.a = 1;', 'exports.a = 1; exports.a = 2;', false],
  ['exports.a = 1;', "exports.a = 1; const name = 'a'; exports[name] = 2;", false],
  ['export const a = 1;', 'export const a = 2;', false],
  ['export const a = 1;', 'const a = 1;', false],
  ['export const a = [];', 'export const a = []; a.push(1);', false],
  ['export const a = 1;', "import './patch.js'; export const a = 1;", false],
])('from `%s` to `%s` only adds exports: %s', (old, now, expected) => {
  expect(onlyAddsExports('a.js', old, now)).toBe(expected);
});
