import { memoize } from '../../memo.js';
import { harmless } from '../builtins/host.js';
import { Native, type Obj, Registrar, type Site, type Switch, Unknown, type Value } from '../runtime/values.js';
import { declaresTest } from './registry.js';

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
const INERT = 'beforeEach afterEach beforeAll afterAll use slow setTimeout step info abort'.split(' ');
const OTHER_EXPORTS = 'chromium firefox webkit devices selectors request errors defineConfig _electron _android'.split(
  ' ',
);

function createRegistrar(
  declares: 'test' | 'describe',
  modifiers: readonly string[] = [],
  switches: Switch[] = modifiers.map((word) => ({ word })),
): Registrar {
  const [modifier] = modifiers;
  const isAlsoModifier = declares === 'test' && modifiers.length === 1 && modifier !== 'only';
  const registrar = new Registrar(
    declares,
    modifiers,
    ({ registry, site }, args) => {
      if (modifier && isAlsoModifier && !declaresTest(args, site)) registry.modify(modifier, args);
      else registry.declare(declares, modifiers, switches, args);
      return undefined;
    },
    switches,
  );
  for (const word of CHAINS[[declares, ...modifiers].join('.')] ?? [])
    registrar.props.set(word, createRegistrar(declares, [...modifiers, word]));
  return registrar;
}

/** What a member read gives: if it picks a modifier from `holder`, a registrar that remembers the place. */
export function traced(value: Value, holder: Value, site: Site): Value {
  if (!(value instanceof Registrar && holder instanceof Registrar)) return value;
  const word = value.modifiers.at(-1);
  if (!word || holder.props.get(word) !== value) return value;
  return createRegistrar(value.declares, value.modifiers, [...holder.switches, { word, site }]);
}

/** Unknown in what it gives and holds, but certainly there, and harmless to call. */
const inert = memoize((name): Value => {
  const result = harmless(`Playwright's \`${name}\``);
  const native = new Native(() => result);
  native.open = result;
  native.frozen = true;
  return native;
});

const configure = new Native(({ registry }, [options]) => registry.configure(options));
configure.frozen = true;

function createTest(): Registrar {
  const test = createRegistrar('test');
  const describe = createRegistrar('describe');
  describe.props.set('configure', configure);
  test.props.set('describe', describe);
  test.props.set('extend', new Native(createTest));
  test.props.set('expect', harmless("Playwright's `expect`"));
  for (const name of INERT) test.props.set(name, inert(name));
  return test;
}

/** Playwright's module is `test` itself, with the other exports as its properties. */
export function createPlaywrightModule(): Obj {
  const test = createTest();
  for (const name of ['test', 'default', '_baseTest']) test.props.set(name, test);
  test.props.set('mergeTests', new Native(createTest));
  for (const name of OTHER_EXPORTS) test.props.set(name, new Unknown(`Playwright's \`${name}\``));
  test.props.set('mergeExpects', inert('mergeExpects'));
  test.defineHidden('__esModule', true);
  return test;
}
