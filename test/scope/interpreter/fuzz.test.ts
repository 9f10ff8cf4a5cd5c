import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grammar, reallyRegistered, sweep } from './generation.js';
import { read } from './support.js';

const ATOMS = ['U', 'U', 'a', 'b', 'list', 'row', 'map', 'row.n', 'list.length', "'x'", "''", '0', '1', 'null', 'f'];
const METHODS = 'map filter find some flatMap forEach reduce sort findIndex every'.split(' ');
const EXPRESSIONS = [
  ...['+', '===', '&&', '||', '??', '<', ',', 'in'].map((operator) => `(#E0 ${operator} #E1)`),
  ...METHODS.map((method) => `list.${method}((a) => #E0)`),
  ...['push', 'includes', 'concat', 'at', 'slice', 'join', 'fill'].map((method) => `list.${method}(#E0)`),
  ...[
    'Object.keys',
    'Object.entries',
    'JSON.stringify',
    'String',
    'Array.from',
    'map.get',
    'map.has',
    'map.delete',
  ].map((callee) => `${callee}(#E0)`),
  ...['(#E0 ? #E1 : #E2)', '(!#E0)', '(typeof #E0)', '[#E0, ...#E1]', '[#E0]', '({ n: #E0, ...#E1 })', '(#E0)?.[#E1]'],
  ...[
    '(a = #E0)',
    '(b ||= #E0)',
    '(row.n = #E0)',
    '(row[#E0] = #E1)',
    '(list = [#E0])',
    '(delete row.n)',
    'list.pop()',
  ],
  ...['map.set(#E0, #E1)', '(() => { #S0 })()', '(#E0)?.n', "'xyx'.replace(#E0, #E1)", '((#E0).n = #E1)'],
];
const STATEMENTS = [
  ...['#S0 #S1', '#S0 #S1 #S2', 'if (#E0) { #S0 }', 'if (#E0) { #S0 } else { #S1 }', 'if (#E0) return #E1;'],
  ...['if (#E0) throw #E1;', 'try { #S0 } catch { #S1 }', 'try { #S0 } finally { #S1 }', '#E0;'],
  'for (const b2 of [...#E0]) { #S0 }',
  'for (let i = 0; i < 2; i++) { if (#E0) continue; #S0 if (#E1) break; #S1 }',
  'switch (#E0) { case #E1: #S0 break; case 1: #S1 default: #S2 }',
  "test.describe('d' + count++, () => { #S0 });",
];

const { S: statements } = grammar({
  E: { leaves: ATOMS, templates: EXPRESSIONS },
  S: { leaves: ['test(`t ${#E0}`, f);', '#E0;'], templates: STATEMENTS, weight: 3 },
});

const programOf = (body) => `let a = 1, b = '', count = 0, list = ['p', 'q'], row = { n: 1 }, map = new Map([[1, 2]]);
  (() => { ${body} })();
  test('a ' + a, f); test('b ' + b, f); test('list ' + list, f); test('row ' + JSON.stringify(row), f); test('map ' + map.size, f);`;

test('a listed leaf is registered in every environment, and a silent reading is complete', () => {
  let compared = 0;
  const property = fc.property(fc.array(statements, { minLength: 1, maxLength: 3 }), (body) => {
    const program = programOf(body.join(' '));
    const { leaves, unresolved } = read(program);
    expect(unresolved.filter((site) => site.syntaxError)).toEqual([]);
    const listed = leaves.map(({ titlePath }) => titlePath.join('>'));
    for (const U of [undefined, 'x', 'n']) {
      const real = reallyRegistered(program, U);
      if (!real) continue;
      compared++;
      if (unresolved.length === 0) expect(listed).toEqual(real);
      else expect(real).toEqual(expect.arrayContaining(listed));
    }
  });
  fc.assert(property, sweep(400));
  expect(compared).toBeGreaterThan(600);
});
