import fs from 'node:fs';
import nodeModule, { isBuiltin } from 'node:module';
import path from 'node:path';
import url from 'node:url';
import util from 'node:util';
import { type Behaviour, Native } from '../runtime/callables.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Obj, type Value } from '../runtime/values.js';
import { fileFunctions, promisedFileFunctions } from './files.js';
import { applyHost, harmless, provide, pure, pureFunctions } from './host.js';

const OTHER_RUNNERS =
  /^(node:test|bun:test|(vitest|jest|mocha|ava|tap|tape|uvu|jasmine|qunit|cypress|@(jest|vitest)\/[^/]+)(\/.*)?)$/;
const HARMLESS = /^(os|querystring|console|buffer)$/;

/** Compiled imports copy a module's enumerable keys, and look for `default`. */
function moduleOf(members: Record<string, Behaviour | Value>, host: object): Obj {
  const module = provide(new Obj(), members, host);
  module.hidden = undefined;
  module.defineHidden('default', module);
  return module;
}

function pathModule(host: path.PlatformPath, variants: Record<string, Obj> = {}): Obj {
  // A relative path is resolved from the working directory, which the source does not determine.
  const anchored =
    (operation: (...paths: string[]) => string, quantifier: 'some' | 'every'): Behaviour =>
    (run, args) =>
      args[quantifier]((arg) => typeof arg === 'string' && host.isAbsolute(arg))
        ? applyHost(run, operation, args)
        : (args.find((arg) => arg instanceof Unknown)?.derived() ?? run.unknown('the working directory'));
  const members = pureFunctions(host, 'join basename dirname extname normalize parse format isAbsolute');
  const resolving = { resolve: anchored(host.resolve, 'some'), relative: anchored(host.relative, 'every') };
  return moduleOf({ ...members, ...resolving, ...variants, sep: host.sep, delimiter: host.delimiter }, host);
}

const posix = pathModule(path.posix);
const win32 = pathModule(path.win32);

const createRequire: Behaviour = (run, [from]) => {
  if (typeof from !== 'string') return run.unknown('`createRequire`');
  const file = from.startsWith('file:') ? applyHost(run, url.fileURLToPath, [from]) : from;
  return requireFunction(String(file));
};

export function requireFunction(importer: string): Native {
  const require = new Native((run, [specifier]) => run.loader.require(specifier, importer));
  require.open = harmless('a property of `require`');
  return require;
}

const promises = moduleOf(promisedFileFunctions, fs.promises);

const INTERPRETED = new Map([
  ['fs', moduleOf({ ...fileFunctions, promises }, fs)],
  ['fs/promises', promises],
  ['path', pathModule(path, { posix, win32 })],
  ['path/posix', posix],
  ['path/win32', win32],
  ['url', moduleOf({ fileURLToPath: pure(url.fileURLToPath) }, url)],
  ['util', moduleOf(pureFunctions(util, 'format inspect'), util)],
  ['module', moduleOf({ createRequire }, nodeModule)],
]);

/** What an import gives if it names a module of Node's or another test runner. Those are never read. */
export function builtinModule(run: DryRun, specifier: string): Value {
  const reason = `the module '${specifier}'`;
  if (OTHER_RUNNERS.test(specifier)) return new Unknown(reason, undefined, { kind: 'runner' });
  if (!isBuiltin(specifier)) return undefined;
  const name = specifier.replace(/^node:/, '');
  if (name === 'process') return run.loader.process;
  if (/^assert(\/strict)?$/.test(name)) return new Unknown(reason, undefined, { kind: 'assert' });
  return INTERPRETED.get(name) ?? (HARMLESS.test(name) ? harmless(reason) : new Unknown(reason));
}
