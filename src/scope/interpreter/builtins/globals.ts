import type { Constants } from '../../../model/lanes.js';
import { Native } from '../runtime/callables.js';
import { toText, truthOf } from '../runtime/operators.js';
import { Unknown } from '../runtime/unknown.js';
import { Obj, objectOf, prototypes, type Value } from '../runtime/values.js';
import { arrayConstructor } from './arrays.js';
import { mapConstructor, setConstructor } from './collections.js';
import { proxyConstructor, reflect } from './functions.js';
import { applyHost, harmless, provide, pure, pureFunctions } from './host.js';
import { objectConstructor } from './objects.js';
import { regExpConstructor, stringConstructor } from './strings.js';

function constants(host: object): Record<string, Value> {
  const entries = Object.getOwnPropertyNames(host).map((name) => [name, Reflect.get(host, name)]);
  const isConstant = ([name, value]: unknown[]): boolean => name !== 'length' && /number|symbol/.test(typeof value);
  return Object.fromEntries(entries.filter(isConstant));
}

const errorConstructor = provide(
  new Native((run, [message]) => {
    const error = new Obj();
    error.defineHidden('message', message === undefined ? '' : toText(run, message));
    error.open = run.unknown('an error');
    return error;
  }),
  {},
  Error,
);

const math = provide(
  new Obj(),
  {
    ...constants(Math),
    ...pureFunctions(Math, 'abs ceil floor round trunc sign min max pow sqrt cbrt log log2 log10 exp hypot imul'),
    random: harmless('`Math.random`'),
  },
  Math,
);

const numberConstructor = provide(
  new Native((run, args) => applyHost(run, Number, args.slice(0, 1))),
  {
    ...constants(Number),
    ...pureFunctions(Number, 'isInteger isFinite isNaN isSafeInteger parseInt parseFloat'),
    prototype: prototypes.number,
  },
  Number,
);

const symbolConstructor = provide(
  new Native(pure(Symbol)),
  {
    ...constants(Symbol),
    for: (run, [name]) => (typeof name === 'string' ? Symbol.for(name) : run.unknown('a symbol')),
  },
  Symbol,
);

const shared = provide(new Obj(null), {
  ...pureFunctions(
    globalThis,
    'parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI decodeURIComponent structuredClone BigInt',
  ),
  ...Object.fromEntries(['Error', 'TypeError', 'RangeError', 'SyntaxError'].map((name) => [name, errorConstructor])),
  ...Object.fromEntries(
    ['console', 'Date', 'URL', 'URLSearchParams', 'Buffer', 'Intl'].map((name) => [name, harmless(`\`${name}\``)]),
  ),
  undefined: undefined,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  eval(run) {
    // Elsewhere it mostly hides a `require` from bundlers.
    if (run.site.source === run.loader.entry) run.registry.flag(run.site, '`eval` may register tests');
    return run.unknown('`eval`');
  },
  Array: arrayConstructor,
  Boolean: (_, [value]) => truthOf(value),
  JSON: provide(new Obj(), pureFunctions(JSON, 'parse stringify'), JSON),
  Map: mapConstructor,
  Math: math,
  Number: numberConstructor,
  Object: objectConstructor,
  Proxy: proxyConstructor,
  Reflect: reflect,
  RegExp: regExpConstructor,
  Set: setConstructor,
  String: stringConstructor,
  Symbol: symbolConstructor,
  WeakMap: mapConstructor,
  WeakSet: setConstructor,
});

export function createProcess(constantEnv: Constants = {}): Obj {
  const env = objectOf(constantEnv);
  env.open = new Unknown('process.env');
  const process = objectOf({ env });
  process.open = new Unknown('`process`');
  process.defineHidden('default', process);
  return process;
}

/** A global object for one reading, which the program may change. */
export function createGlobals(process: Obj): Obj {
  const globals = objectOf({ process });
  for (const [name, value] of shared.props) globals.put(name, value);
  for (const name of ['globalThis', 'global']) globals.put(name, globals);
  globals.open = new Unknown('a global variable');
  return globals;
}
