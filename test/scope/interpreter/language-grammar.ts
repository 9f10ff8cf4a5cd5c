// Load-time programs over the language that the interpreter claims, well-behaved or not.
import { grammar } from './generation.js';

const words = (text) => text.trim().split(/\s+/);
const lines = (text) => text.trim().split(/\s*\n\s*/);

export const PRELUDE = `
  let a = 1, b = 'b-c', list = [3, 'q', [1]], row = { n: 1, 2: 'two' }, map = new Map([[1, 2], ['n', 3]]), set = new Set('xy');
  const fixed = Object.freeze({ n: 5 }), re = /[a-c]/g;
  function twice(x, y = x) { return [x, y, arguments.length]; }
  function* each(items) { for (const item of items) yield item; yield a; }
  class Base { #p = 1; n = 2; static s = 3; constructor(x) { this.x = x; } get p() { return this.#p; } set p(v) { this.#p = v; } m() { return this.x; } }
  class Sub extends Base { k = this.n + 1; m() { return [super.m(), this.k]; } }
  const sub = new Sub('s'), pending = each(list), show = (x) => typeof x === 'function' ? 'fn' : typeof x + JSON.stringify(x);`;

export const EPILOGUE = words('a b list row [...map] [...set] {...sub} sub.p re.lastIndex')
  .map((value) => `try { test('${value} ' + show(${value}), f); } catch { test('${value} throws', f); }`)
  .join('\n');

const KEYS = words(`n x p s length size name 0 1 2 constructor __proto__ prototype toString message index`);
const ARRAY_METHODS =
  words(`push pop shift unshift reverse fill splice at slice with toSpliced toReversed includes indexOf
  lastIndexOf join concat flat sort toSorted`);
const CALLBACK_METHODS =
  words(`map filter find findLast findIndex findLastIndex some every flatMap forEach reduce reduceRight
  sort`);
const STRING_METHODS = words(`at charAt concat includes indexOf slice split startsWith substring padStart repeat replace
  replaceAll match search localeCompare toUpperCase`);
const FUNCTIONS = words(`String Number Boolean Array Array.from Array.of Array.isArray Object Object.keys Object.values
  Object.entries Object.fromEntries Object.assign Object.create Object.freeze Object.seal Object.preventExtensions Object.isFrozen
  Object.hasOwn Object.is Object.getOwnPropertyNames Object.getPrototypeOf Object.getOwnPropertyDescriptor JSON.stringify
  JSON.parse Math.max parseInt Number.isInteger Reflect.has Reflect.get Reflect.ownKeys RegExp twice sub.m re.test re.exec
  map.get map.set map.has map.delete set.add set.delete set.has`);

const CONTAINERS = [
  ...lines(`[#E0, #E1]
    [#E0, , ...#L0]
    [...#L0]
    Array(2)
    Array.from(#L0, (a, b) => #E0)
    Array.from({ length: 2, 0: #E0 })
    Object.entries(#E0)
    new Set(#L0)
    new Map(#L0)
    each(#L0)
    (function* () { #S0 yield #E0; yield* #L0; })()
    String(#E0).matchAll(re)
    (#L0)[Symbol.iterator]()
    (#A0).map((a, b) => #E0)
    (#A0).concat(#L1)`),
  ...words('keys values entries').map((method) => `(#L0).${method}()`),
];

const EXPRESSIONS = [
  ...words('+ + - * / % ** == != === !== < >= & | << >>> && || ?? , in instanceof').map((op) => `(#E0 ${op} #E1)`),
  ...words('! - + ~ typeof void').map((operator) => `(${operator} #E0)`),
  ...words('= = += ||= &&= ??=').map((operator) => `(#T0 ${operator} #E0)`),
  ...KEYS.map((key) => `(#E0)?.['${key}']`),
  ...ARRAY_METHODS.flatMap((method) => [`(#A0).${method}(#E0)`, `list.${method}(#E0, #E1)`]),
  ...CALLBACK_METHODS.map((method) => `(#A0).${method}((a, b) => #E0)`),
  ...STRING_METHODS.flatMap((method) => [`b.${method}(#E0)`, `'abc1'.${method}(#E0, #E1)`]),
  ...FUNCTIONS.flatMap((callee) => [`${callee}(#E0)`, `${callee}(#E0, #E1)`]),
  ...lines(`#L0
    #L0
    [...#L0]
    (#E0 ? #E1 : #E2)
    \`\${#E0}-\${#E1}\`
    twice\`\${#E0}x\`
    (#T0++)
    (--#T0)
    (delete (#E0)[#E1])
    (#E0)[#E1]
    (#E0)?.(#E1)
    ({ n: #E0, ...#E1 })
    ({ [#E0]: #E1, 1: 0 })
    ({ __proto__: #E0, x: 1 })
    ({ get n() { return #E0; }, set x(a) { #S0 } })
    ({ toString: () => #E0 })
    ({ valueOf() { return #E0; } })
    (() => #E0)
    (() => { #S0 })()
    ((a = #E0, ...b) => #E1)(...#L0)
    (({ n: a = #E0, ...b }) => [a, b])(#E1)
    (([a, , b = #E0, ...row]) => [a, b, row])(#L0)
    ([a, b] = #L0)
    ({ n: row.x, x: a = #E0 } = #E1)
    (function () { return [this?.n, arguments[0]]; }).call(#E0, #E1)
    twice.apply(null, #L0)
    twice.bind(null, #E0)(#E1)
    new Sub(#E0)
    new (#E0)(#E1)
    new (class extends Base { #p = #E0; y = this.#p; constructor() { super(#E1); } })()
    new Error(#E0)
    new Proxy(row, { get: (target, key) => key === 'n' ? #E0 : target[key] })
    Object.defineProperty(#E0, 'n', { value: #E1, enumerable: #E2 })
    Object.setPrototypeOf(row, #E0)
    (#L0).next?.().value
    b.replace(re, (a, b) => #E0)
    JSON.stringify(#E0, (a, b) => (#E1, b))`),
];

const STATEMENTS = lines(`#S0 #S1
  #S0 #S1
  test('t' + count++ + show(#E0), f);
  test('t' + count++ + show(#E0), f);
  test.describe('d' + count++, () => { #S0 });
  if (#E0) { #S0 } else { #S1 }
  if (#E0) return #E1;
  if (#E0) throw #E1;
  try { #S0 } catch (b) { #S1 }
  try { #S0 } finally { #S1 }
  { let a = #E0; #S0 }
  { const b = #E0; #S0 }
  { #S0 function twice() { return #E0; } }
  { let n = 0; for (const item of #L0) { const a = item; if (n++ > 5) break; test('t' + count++ + show(a), f); #S0 } }
  for (const key in #E0) { const a = key; test('t' + count++ + a, f); #S0 }
  (#C0).forEach((a, b) => { if (count > 40) throw 1; test('t' + count++ + show([a, b]), f); #S0 });
  for (let i = 0; i < 2; i++) { if (#E0) continue; #S0 if (#E1) break; #S1 }
  { let i = 0; do { #S0 } while (i++ < 1 && #E0); }
  switch (#E0) { case #E1: #S0 break; default: #S1 case 1: #S2 }`);

export const { S: statements, E: expressions } = grammar({
  T: {
    leaves: words(`a b list row.n row.x list[1] list[4] list.length sub.p fixed.n fixed row.__proto__ re.lastIndex`),
  },
  // Iterators have array methods only in newer versions of Node.
  A: { leaves: words('list list [2,10,1] Array(2)'), templates: ['[...#L0]', '[#E0, , #E1]', '(#A0).concat(#E0)'] },
  C: { leaves: words('list map set'), templates: ['#A0'] },
  L: { leaves: words('list list map set b pending [2,10,1]'), templates: CONTAINERS },
  E: {
    leaves: words(
      `a b list row map set fixed re sub Base twice row.n 'n' 'b' '' '1' 0 1 2 (-1) 1.5 2n NaN null undefined true`,
    ),
    templates: EXPRESSIONS,
    weight: 2,
  },
  S: { leaves: ['#E0;', "test('t' + count++ + show(#E0), f);"], templates: STATEMENTS, weight: 2 },
});
