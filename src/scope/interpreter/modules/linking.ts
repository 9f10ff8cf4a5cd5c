// Gives a module's scope its imports, and its exports object their getters, before any of its code runs.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ExportNamedDeclaration, Node } from '@babel/types';
import { harmless } from '../builtins/host.js';
import { requireFunction } from '../builtins/node-modules.js';
import { boundNames, nameOf } from '../language/syntax.js';
import { readVariable } from '../language/variables.js';
import { Native } from '../runtime/callables.js';
import { getProperty, hasProperty, openness, ownKeys } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Accessor, isNullish, Obj, objectOf, type Value } from '../runtime/values.js';
import { isTypeOnly, type ModuleRequest, requestsOf } from './imports.js';
import type { Source } from './sources.js';

type Export = [name: string, read: () => Value];

const getter = (read: () => Value): Accessor => new Accessor(new Native(read));

/** One export of a module, or for `*` all of them, by the rules of the importer's module format. */
export function pickExport(run: DryRun, exports: Value, name: string, importer: Source): Value {
  if (exports instanceof Unknown || (name === '*' && exports instanceof Obj && exports.isNamespace)) return exports;
  if (name === 'default' || name === '*') {
    const isCompiled = exports instanceof Obj && hasProperty(exports, '__esModule', false) === true;
    if (!isCompiled || (importer.isEsm && !exports.isNamespace)) {
      if (name === 'default') return exports;
      const namespace = objectOf({ default: exports });
      if (exports instanceof Obj) exportAll(run, namespace, exports);
      return namespace;
    }
    if (name === '*') return exports;
  }
  const value = isNullish(exports) ? undefined : getProperty(run, exports, name);
  if (value !== undefined || hasProperty(exports, name, true)) return value;
  return new Unknown(`the missing export \`${name}\``, run.site, { kind: 'missing' });
}

function exportAll(run: DryRun, target: Obj, from: Value): void {
  if (from instanceof Unknown) target.open ??= from;
  if (!(from instanceof Obj)) return;
  target.open ??= openness(from);
  for (const key of ownKeys(from)) {
    const read = (): Value => getProperty(run, from, key);
    if (key !== 'default' && !target.props.has(key)) target.put(key, getter(read));
  }
}

function importedName(specifier: Node): string {
  if (specifier.type === 'ImportSpecifier') return nameOf(specifier.imported);
  if (specifier.type === 'ExportSpecifier') return nameOf(specifier.local);
  return specifier.type.includes('Namespace') ? '*' : 'default';
}

function importReader(run: DryRun, request: ModuleRequest, specifier: Node, source: Source): () => Value {
  let exports: Value;
  return () => {
    exports ??= run.loader.import(request, source);
    return pickExport(run, exports, importedName(specifier), source);
  };
}

function namedExports(run: DryRun, node: ExportNamedDeclaration, scope: Scope): Export[] {
  const local = (name: string) => (): Value => readVariable(run, name, node, scope);
  const listed = node.specifiers
    .filter((specifier) => !isTypeOnly(specifier))
    .map(
      (specifier): Export => [
        nameOf(specifier.exported),
        node.source
          ? importReader(run, node as ModuleRequest, specifier, scope.source)
          : local(importedName(specifier)),
      ],
    );
  return [...listed, ...boundNames(node.declaration).map((name): Export => [name, local(name)])];
}

function exportsOf(run: DryRun, node: Node, scope: Scope): Export[] {
  if (isTypeOnly(node)) return [];
  if (node.type === 'ExportNamedDeclaration') return namedExports(run, node, scope);
  if (node.type === 'TSImportEqualsDeclaration' && node.isExport)
    return [[node.id.name, () => readVariable(run, node.id.name, node, scope)]];
  if (node.type !== 'ExportDefaultDeclaration') return [];
  const [name = 'default'] = node.declaration.type.endsWith('Declaration') ? boundNames(node.declaration) : [];
  return [['default', () => scope.find(name)?.value]];
}

/** The scope of a module's top level. `module` is its CommonJS `module` object, whose `exports` serves both formats. */
export function link(run: DryRun, source: Source, module: Obj, exports: Obj): Scope {
  const { file, program } = source;
  const folder = path.dirname(file);
  const wrapper = new Scope(source, { self: source.isEsm ? undefined : exports });
  const commonJs = { module, exports, require: requireFunction(file), __filename: file, __dirname: folder };
  for (const [name, value] of Object.entries(commonJs)) wrapper.declare(name, value);
  const meta = objectOf({ url: pathToFileURL(file).href, filename: file, dirname: folder });
  meta.open = harmless('`import.meta`');
  wrapper.declare('import.meta', meta);

  const scope = wrapper.child();
  for (const request of requestsOf(source))
    for (const specifier of request.type === 'ImportDeclaration' ? request.specifiers : [])
      if (!isTypeOnly(specifier))
        scope.declare(specifier.local.name, undefined).imported = importReader(run, request, specifier, source);

  if (program.body.some(({ type }) => type.startsWith('Export'))) {
    const named = program.body.flatMap((node) => exportsOf(run, node, scope));
    for (const [name, read] of named.sort(([a], [b]) => (a < b ? -1 : 1))) exports.put(name, getter(read));
    exports.defineHidden('__esModule', true);
    exports.isNamespace = true;
  }
  return scope;
}

/** `export * from`, which has to load its module to learn the names. */
export function linkStars(run: DryRun, source: Source, exports: Obj): void {
  for (const request of requestsOf(source))
    if (request.type === 'ExportAllDeclaration') exportAll(run, exports, run.loader.import(request, source));
}
