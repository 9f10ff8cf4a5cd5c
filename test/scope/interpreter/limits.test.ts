import path from 'node:path';
import { expect, test } from 'vitest';
import { IMPORT } from '../../support/project.js';
import { HEADER, ROOT, read, readerOf, summary } from './support.js';

test.each([
  "const payload = 'x'.repeat(2 ** 25) + Array(1e7).fill('x').join('')",
  "let payload = ''; for (let i = 0; i < 100_000; i++) payload += 'x'",
])('a value too large to hold does no harm unless a title needs it: %s', (payload) => {
  expect(summary(read(`${payload}; test(\`a\${1}\`, () => send(payload))`))).toBe('a1');
});

test('an import that passes a limit matters only if it could go on to register tests', () => {
  const spec = "import './slow'; test('a', f)";
  expect(summary(read(spec, { 'slow.ts': 'for (;;) {}' }))).toBe('a');
  expect(summary(read(spec, { 'slow.ts': `${IMPORT}for (;;) {} test('b', () => {})` }))).toBe('?');
});

test('after three specs pass a limit the others get less, and their readings depend on those three', () => {
  const stuck = ['0.ts', '1.ts', '2.ts'];
  const readSpec = readerOf({
    ...Object.fromEntries(stuck.map((file) => [file, '(function g() { g(); })()'])),
    'large.ts': `${HEADER}for (let i = 0; i < 50_000; i++); test('large', f)`,
    'small.ts': `${HEADER}test('small', f)`,
  });
  expect(summary(readSpec('large.ts'))).toBe('large');
  for (const file of stuck) readSpec(file);
  expect(summary(readSpec('small.ts'))).toBe('small');
  const { unresolved, filesRead } = readSpec('large.ts');
  expect(unresolved[0].reason).toContain('lower limits apply');
  expect(filesRead).toEqual(['large.ts', ...stuck].map((file) => path.join(ROOT, file)));
});
