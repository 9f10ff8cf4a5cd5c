// The reading half of `node:fs`. What is not worked out here stays file data, which Playwright's listing settles.
import path from 'node:path';
import type { SourceTree } from '../../source-tree.js';
import { type Behaviour, Native } from '../runtime/callables.js';
import { mayThrow } from '../runtime/doubt.js';
import { LIMITS } from '../runtime/limits.js';
import type { DryRun } from '../runtime/run.js';
import { isFileData, Unknown } from '../runtime/unknown.js';
import { Arr, Obj, objectOf, Promised, type Value } from '../runtime/values.js';

/** Undefined if it cannot say. */
type Reader = (run: DryRun, tree: SourceTree, file: string, options: Value) => Value;

function reading(read: Reader): Behaviour {
  return (run, [name, options]) => {
    const { data } = run.loader;
    const file = typeof name === 'string' ? data.locate(name) : undefined;
    const known = file && data.plan && path.isAbsolute(String(name)) ? read(run, data.tree, file, options) : undefined;
    if (known !== undefined) return known;
    const origin = file || isFileData(name) ? ({ kind: 'data' } as const) : undefined;
    const what = file
      ? `what ${path.basename(file)} holds`
      : "the module 'fs' with a path that is not a known file of the project";
    const result = new Unknown(what, run.site, origin);
    mayThrow(run, result);
    return result;
  };
}

const option = (options: Value, name: string): unknown =>
  options instanceof Obj ? options.props.get(name) : undefined;

function entryOf(name: string, kind?: string): Obj {
  const is = (wanted: string): Native => new Native(() => kind === wanted);
  const entry = objectOf({ name, isFile: is('file'), isDirectory: is('directory') });
  entry.open = new Unknown(`a property of the file ${name}`);
  return entry;
}

const readFileSync = reading((run, tree, file, options) => {
  const encoding = option(options, 'encoding') ?? options;
  const text = typeof encoding === 'string' && /^utf-?8$/i.test(encoding) ? tree.readText(file) : undefined;
  return text === undefined || text.length > LIMITS.stringLength ? undefined : run.admit(text);
});

const readdirSync = reading((run, tree, folder, options) => {
  if (tree.kind(folder) !== 'directory' || option(options, 'recursive') || options instanceof Unknown) return undefined;
  const entries = tree.list(folder).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  run.spend(entries.length);
  return new Arr(entries.map(({ name, kind }) => (option(options, 'withFileTypes') ? entryOf(name, kind) : name)));
});

const statSync = reading((_, tree, file) => entryOf(path.basename(file), tree.kind(file)));

function promised(read: Behaviour): Behaviour {
  return (run, args) => new Promised(read(run, args), run.unknown('a promise'));
}

export const fileFunctions = { readFileSync, readdirSync, statSync, existsSync: reading(() => true) };
export const promisedFileFunctions = { readFile: promised(readFileSync), readdir: promised(readdirSync) };
