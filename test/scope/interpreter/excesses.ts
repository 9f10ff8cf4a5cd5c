import { HEADER } from './support.js';

const hoarding = (code) => ({ spec: `let a = []; for (let i = 0; ; i++) ${code}`, reason: 'MB of values' });
const inTitle = (value, reason) => ({ spec: `test(\`\${${value}}\`, f)`, reason });

const specsOf = (table) =>
  Object.entries(table).map(([name, { spec, reason }]) => ({
    file: `tests/${name}.spec.ts`,
    text: HEADER + spec,
    reason,
  }));

/** Specs whose load a limit ends, each with a part of the reason that it is refused with. */
export const overruns = specsOf({
  'endless loop': { spec: 'for (;;) {}', reason: 'steps' },
  'endless recursion': { spec: '(function g() { g(); })()', reason: 'nest' },
  'endless tests': { spec: 'for (let i = 0; ; i++) test(`${i}`, f)', reason: 'than 100000 tests' },
  'endless objects': hoarding('a = { a, i }'),
  'endless closures': hoarding('{ const b = a; a = () => b; }'),
  'flattened array': inTitle('Array(1e4).fill(Array(1e4).fill(0)).flat()', 'array'),
  backtracking: inTitle("/(a+)+$/.test('a'.repeat(50) + '!')", 'regular expression'),
  'long chain': { spec: `U${'.a'.repeat(50_000)}`, reason: 'nests too deeply' },
});

/** Likewise, for a value or a file that is refused on sight. */
export const oversized = specsOf({
  'endless generator': inTitle('[...(function* () { for (;;) yield 1; })()]', 'generator'),
  'doubled string': inTitle("Array(99).fill().reduce((s) => s + s, 'x')", 'string'),
  'repeated string': inTitle("'x'.repeat(2 ** 28)", 'string'),
  'padded string': inTitle("''.padStart(2 ** 28)", 'string'),
  'joined string': inTitle("Array(1e5).fill('x'.repeat(1e5)).join()", 'string'),
  'replaced string': inTitle("'x'.repeat(1e6).replace(/(?:)/g, '$`')", 'array'),
  'huge array': inTitle('Array(1e9).fill(0)', 'array'),
  'stringified graph': inTitle('JSON.stringify(Array(99).fill().reduce((a) => [a, a], 0))', 'data of more'),
  'huge integer': inTitle('(9n ** 999n) ** 999n', 'huge integer'),
  'long title': inTitle("'x'.repeat(1e5)", 'titles and tags'),
  'deep syntax': { spec: '['.repeat(50_000) + ']'.repeat(50_000), reason: 'nests too deeply' },
  'huge file': { spec: '0;'.repeat(11e6), reason: 'longer than' },
});
