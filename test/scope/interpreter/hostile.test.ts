// Source that is malformed, cyclic, endless or reaches for the host goes through every analyser.
import fs from 'node:fs';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { Project } from '../../support/project.js';
import { analyse } from './analysers.js';
import { grammar, sweep } from './generation.js';
import { expressions, PRELUDE, statements } from './language-grammar.js';
import { HEADER, read, summary } from './support.js';

const BUILT_INS = [Object, Array, Function, String, Number, RegExp, Map, Set, Error, Symbol];
const hostState = () =>
  [...BUILT_INS, ...BUILT_INS.map(({ prototype }) => prototype), JSON, Math, Reflect].flatMap((object) => [
    Object.getPrototypeOf(object),
    Object.isExtensible(object),
    ...Reflect.ownKeys(object).flatMap((key) => [key, ...Object.values(Object.getOwnPropertyDescriptor(object, key))]),
  ]);
const before = hostState();

afterEach(() => {
  expect(globalThis.canary ?? process.env.canary ?? {}.canary).toBeUndefined();
  expect(hostState().every((part, index) => Object.is(part, before[index]))).toBe(true);
  // The interpreter's own built-ins are shared by all readings.
  const probe =
    "test([{}, [], f, '', 1, /a/, new Map(), Object, JSON, require('path')].map((x) => x.canary ?? 0).join(''), f)";
  expect(summary(read(probe))).toBe('0000000000');
});

const CODE = JSON.stringify('globalThis.canary = 1');
const { S: attacks } = grammar(
  {
    K: {
      leaves: ['constructor', '__proto__', 'prototype', 'canary', 'toString', 'call', 'env'].map((key) => `'${key}'`),
    },
    O: {
      leaves:
        `row list f b a re map sub Base Object Array JSON Reflect Function globalThis process module require test expect
        require('path') import.meta this`.split(/\s+/),
      templates: [
        '(#O0)[#K0]',
        '(#O0).constructor.constructor',
        'Object.getPrototypeOf(#O0)',
        'Object.getOwnPropertyDescriptor(#O0, #K0)?.value',
        'Reflect.get(#O0, #K0, #O1)',
        'new Proxy(#O0, { get: (target, key) => #O1 })',
        '(#O0).bind(#O1)',
        'structuredClone(#O0)',
        '({ get [#K0]() { globalThis.canary = 1; return #O0; } })',
        '({ toJSON: #O0, toString: #O1, [Symbol.toPrimitive]: #O0 })',
        `JSON.parse('{"__proto__":{"canary":1},"constructor":{"prototype":{"canary":1}}}')`,
        'new (class extends (#O0) { canary = 1; #p = 1; })()',
      ],
      weight: 2,
    },
    S: {
      leaves: [
        `(#O0)(${CODE})();`,
        `new (#O0)(${CODE})();`,
        `eval(${CODE}); (0, eval)(${CODE}); setTimeout(${CODE});`,
        `require('node:vm').runInThisContext(${CODE});`,
        "require('node:fs').writeFileSync(CANARY_FILE, '');",
        '(#O0).canary = 1;',
        '(#O0)[#K0] = #O1;',
        'delete (#O0)[#K0];',
        'Object.assign(#O0, #O1);',
        'Object.setPrototypeOf(#O0, #O1);',
        'Object.freeze(#O0);',
        'Object.defineProperty(#O0, #K0, { get: #O1 });',
        "(#O0).__defineGetter__('canary', () => 1);",
        '[].push.call(#O0, 1); [].fill.call(#O0, 1);',
        "test(JSON.stringify(#O0, #O1) + require('util').inspect(#O0) + 'a'.replace(#O0, #O1), f);",
        'expect(#O0).toBe(#O1);',
      ],
      templates: ['try { #S0 } catch {} #S1', 'if (U) { #S0 }', 'unknown(() => { #S0 });'],
    },
  },
  3,
);

/** The code runs at load, in a hook, in a fixture and in a scaffold's body. */
const specOf = (code, prelude = '') => `${HEADER}${PRELUDE} let count = 0; ${prelude}
  const it = test.extend({ own: async ({}, use) => { ${code}\nawait use(1); } });
  it.beforeEach(() => { ${code}\n});
  it.skip('scaffold', async ({ own }) => { ${code}\n});
  (() => { ${code}\n})();`;

function check(files, folder) {
  const { reading, bodies, activated } = analyse(files, folder);
  expect(bodies).not.toContain(undefined);
  expect(activated).toHaveLength(files['a.spec.ts'].length);
  return reading;
}

test('no way to the host runs code or changes a built-in', () => {
  const project = new Project();
  const prelude = `const CANARY_FILE = ${JSON.stringify(project.path('canary'))};`;
  const property = fc.property(attacks, (code) => {
    const reading = check({ 'a.spec.ts': specOf(code, prelude) }, project.root);
    expect(reading.leaves[0].titlePath).toEqual(['scaffold']);
  });
  fc.assert(property, sweep(100));
  expect(fs.existsSync(project.path('canary'))).toBe(false);
});

const SCRAPS =
  `U async await yield* ... ?. ! ( ) [ ] { } , ; = => . \` \${ ' /* // < > @ #p super this new class static export
  import return break as <T> enum namespace using arguments \\u \uFEFF \0 \r \u2028 \uD800`.split(/[ \n]+/);

test('generated programs, whole or damaged, crash no analyser', () => {
  const { root } = new Project();
  const code = fc.tuple(statements, expressions).map(([body, value]) => `${body} expect(${value}).toEqual(${value});`);
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SCRAPS)), { maxLength: 2 });
  const property = fc.property(code, damage, (whole, edits) => {
    const tokens = whole.split(/\b|(?=\W)/);
    for (const [at, removed, scrap] of edits) tokens.splice(at % tokens.length, removed, ` ${scrap} `);
    const { leaves, unresolved } = check({ 'a.spec.ts': specOf(tokens.join('')) }, root);
    expect(leaves.length + unresolved.length).toBeGreaterThan(0);
  });
  fc.assert(property, sweep(100));
});

const { F: moduleText, T: tsconfigText } = grammar({
  M: { leaves: ["'./m0'", "'./m1'", "'./m2.js'", "'./a.spec'", "'@/m1'", "'#self'", "'pkg'", "'.'", "'./data.json'"] },
  N: { leaves: ['x', 'y', 'default'] },
  S: {
    leaves: [
      'export * from #M0;',
      'export * as y from #M0;',
      'export { #N0 as #N1 } from #M0;',
      'import #M0;',
      'import { #N0 as z } from #M0; export const x = z;',
      'import * as all from #M0; export default { ...all };',
      'import Up from #M0; export default class extends Up { field = new Up(); }',
      'module.exports = require(#M0);',
      'exports.x = () => require(#M0).x();',
      'await import(#M0);',
      "export { test as #N0 } from '@playwright/test';",
    ],
  },
  F: { leaves: ['#S0', '#S0 #S1'] },
  C: { leaves: ['"./tsconfig.json"', '"./base"', '["./base", "./tsconfig"]', '"pkg"', 'null', '7', '{}'] },
  T: {
    leaves: [
      '{ "extends": #C0, "references": [{ "path": #C1 }], "compilerOptions": { "paths": { "@/*": ["./*", "@/*"] } } }',
      '{ "extends": #C0, "references": #C1, "compilerOptions": { "paths": #C2, "baseUrl": #C3 } }',
      '#C0',
    ],
  },
});

test('modules and tsconfigs that refer to each other in circles end', () => {
  const { root } = new Project();
  const files = fc.record({
    ...Object.fromEntries(
      ['m0.ts', 'm1.ts', 'm2.js', 'index.ts', 'node_modules/pkg/index.js'].map((file) => [file, moduleText]),
    ),
    'tsconfig.json': tsconfigText,
    'base.json': tsconfigText,
  });
  const fixed = {
    'package.json': '{ "imports": { "#self": "#self" }, "main": "." }',
    'node_modules/pkg/package.json':
      '{ "main": "./", "tsconfig": "../../base.json", "peerDependencies": { "playwright": "*" } }',
    'data.json': '{ "x": { "__proto__": { "canary": 1 } } }',
    'a.spec.ts': `${HEADER}import d, { x, y } from './m0';
      test.skip('scaffold', () => { new d(); expect(x()).toBe(y.y.y); }); test(\`\${x}\${y?.x}\`, f); new d();`,
  };
  const property = fc.property(files, (generated) => {
    const { leaves, unresolved } = check({ ...generated, ...fixed }, root);
    expect(leaves.length + unresolved.length).toBeGreaterThan(0);
  });
  fc.assert(property, sweep(60));
});

const nest = (open, core, close, depth) => open.repeat(depth) + core + close.repeat(depth);
const doubling = (first, next) =>
  `const v0 = ${first}; ${Array.from({ length: 40 }, (_, n) => `const v${n + 1} = ${next.replaceAll('@', `v${n}`)};`).join(' ')}`;

test.each([
  ['parentheses', nest('(', '1', ')', 20_000)],
  ['blocks', nest('if (U) {', '', '}', 400)],
  ['functions', nest('(() => ', '1', ')()', 200)],
  ['a member chain', `U${'.a'.repeat(12_000)}`],
  ['a call chain', `expect(1)${'.toBe(1)'.repeat(3000)}`],
  ['a sum', `U${' + U'.repeat(2000)}`],
  ['doubled text', `${doubling("'x'", '`${@}${@}`')} expect(v40 + v20).toBe(v21)`],
  ['doubled arrays', `${doubling('[1]', '[...@, ...@].slice(0, 30000)')} expect(v40).toBe(1)`],
  ['doubled conditions', `${doubling('U', '(@ || @) && (@ || @)')} test.skip(v40)`],
  ['a graph', `${doubling('[]', `[${'@,'.repeat(50)}]`)} expect(v40).toBe({ v40 })`],
  ['circular data', 'const c = [{}]; c.push(c); c[0].c = c; expect(c).toBe(c.flat(Infinity) + c)'],
  ['recursion', 'const g = { get x() { return g.x; } }; class R { r = new R(); } expect(new R()).toBe(g.x)'],
  ['comments', `\n${'// from\n'.repeat(30_000)}/*${' from /*'.repeat(3000)}*/`],
])('every analyser survives %s', (_, code) => {
  const files = { 'a.spec.ts': `${HEADER}test.skip('a', () => { ${code} }); ${code}` };
  const { leaves, unresolved } = check(files, new Project().root);
  expect(leaves.length + unresolved.length).toBeGreaterThan(0);
});
