import { memoize } from '../../../model/collections.js';
import { frozen, harmless } from '../builtins/host.js';
import { type Behaviour, Native, Registrar, type Switch } from '../runtime/callables.js';
import { allocate } from '../runtime/current.js';
import { Unknown } from '../runtime/unknown.js';
import { type Obj, objectOf, type Site, type Value } from '../runtime/values.js';
import { declaresTest } from './arguments.js';

const SPECIFIER = /^(@playwright\/test|playwright\/test|@playwright\/experimental-ct-[\w-]+)$/;
const ENTRY_FILE =
  /[\\/]node_modules[\\/](@playwright[\\/](test|experimental-ct-[\w-]+)[\\/]index|playwright[\\/]test)\.m?js$/;

export const isPlaywrightSpecifier = (specifier: string): boolean => SPECIFIER.test(specifier);
export const isPlaywrightEntry = (file: string): boolean => ENTRY_FILE.test(file);

/** The functions that hang off each registrar, by its own chain of modifiers. */
const CHAINS: Record<string, string[]> = {
  test: ['only', 'skip', 'fixme', 'fail'],
  'test.fail': ['only'],
  describe: ['only', 'skip', 'fixme', 'serial', 'parallel'],
  'describe.serial': ['only'],
  'describe.parallel': ['only'],
};

/** None of these runs a function that it is given while the file loads. */
const INERT = 'use slow setTimeout step info abort'.split(' ');
const HOOKS = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'];
const OTHER_EXPORTS = 'chromium firefox webkit devices selectors request errors defineConfig _electron _android'.split(
  ' ',
);

function createRegistrar(
  declares: 'test' | 'describe',
  fixtures: readonly Value[],
  modifiers: readonly string[] = [],
  switches: Switch[] = modifiers.map((word) => ({ word })),
): Registrar {
  const [modifier] = modifiers;
  const isAlsoModifier = declares === 'test' && modifiers.length === 1 && modifier !== 'only';
  const register: Behaviour = ({ registry, site }, args) => {
    if (modifier && isAlsoModifier && !declaresTest(args, site)) registry.modify(modifier, args);
    else registry.declare(registrar, args);
    return undefined;
  };
  const registrar = new Registrar(declares, modifiers, register, switches, fixtures);
  for (const word of CHAINS[[declares, ...modifiers].join('.')] ?? [])
    registrar.put(word, createRegistrar(declares, fixtures, [...modifiers, word]));
  return registrar;
}

/** What a member read gives: if it picks a modifier from `holder`, a registrar that remembers the place. */
export function traced(value: Value, holder: Value, site: Site): Value {
  if (!(value instanceof Registrar && holder instanceof Registrar)) return value;
  const word = value.modifiers.at(-1);
  if (!word || holder.props.get(word) !== value) return value;
  return createRegistrar(value.declares, value.fixtures, value.modifiers, [...holder.switches, { word, site }]);
}

/** Unknown in what it gives and holds, but certainly there, and harmless to call. */
const inert = memoize((name): Value => {
  const result = harmless(`Playwright's \`${name}\``);
  const native = new Native(({ registry }, args) => {
    allocate('entry');
    if (HOOKS.includes(name)) registry.suite.hooks.push({ name, body: args.at(-1) });
    return result;
  });
  native.open = result;
  return frozen(native);
});

const configure = frozen(new Native(({ registry }, [options]) => registry.configure(options)));

function createTest(fixtures: readonly Value[] = []): Registrar {
  const test = createRegistrar('test', fixtures);
  const describe = createRegistrar('describe', fixtures);
  describe.put('configure', configure);
  test.put('describe', describe);
  test.put('extend', new Native((_, [added]) => createTest([...fixtures, added])));
  test.put('expect', harmless("Playwright's `expect`"));
  for (const name of [...INERT, ...HOOKS]) test.put(name, inert(name));
  return test;
}

const fixturesOf = (test: Value): readonly Value[] => (test instanceof Registrar ? test.fixtures : []);

/** Playwright's module is `test` itself, with the other exports as its properties. */
export function createPlaywrightModule(): Obj {
  const test = createTest();
  for (const name of ['test', 'default', '_baseTest']) test.put(name, test);
  test.put('mergeTests', new Native((_, tests) => createTest([...new Set(tests.flatMap(fixturesOf))])));
  for (const name of OTHER_EXPORTS) test.put(name, new Unknown(`Playwright's \`${name}\``));
  test.put('mergeExpects', inert('mergeExpects'));
  test.defineHidden('__esModule', true);
  return test;
}

/** Vitest and Jest export by name what Playwright hangs on `test`. */
export function createUnitTestModule(): Obj {
  const test = createTest();
  const shared = Object.fromEntries(
    ['describe', 'expect', ...HOOKS].map((name) => [name, test.props.get(name) as Value]),
  );
  test.open = new Unknown('a part of the test runner that Playwright lacks');
  return Object.assign(objectOf({ ...shared, test, it: test }), { open: test.open });
}
