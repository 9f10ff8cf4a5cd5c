// The TypeScript statements that compile to code.
import type { Node, TSEnumDeclaration, TSModuleDeclaration } from '@babel/types';
import { Native } from '../runtime/callables.js';
import { setProperty } from '../runtime/mutation.js';
import { binary } from '../runtime/operators.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Accessor, Obj, type Value } from '../runtime/values.js';
import { evaluate } from './expressions.js';
import { executeBody } from './statements.js';
import { boundNames, nameOf } from './syntax.js';
import { initialize, writeVariable } from './variables.js';

/** Declarations of one name merge into one object. */
function mergedObject(id: Node, scope: Scope): Obj {
  const earlier = scope.bindings.get(nameOf(id))?.value;
  const object = earlier instanceof Obj ? earlier : new Obj();
  initialize(nameOf(id), object, scope);
  return object;
}

function declareEnum(run: DryRun, node: TSEnumDeclaration, outer: Scope): void {
  const object = mergedObject(node.id, outer);
  const scope = outer.child();
  let value: Value = -1;
  for (const { id, initializer } of node.members) {
    value = initializer ? evaluate(run, initializer, scope) : binary(run, '+', value, 1);
    scope.declare(nameOf(id), value);
    object.put(nameOf(id), value);
    if (typeof value === 'number') object.put(String(value), nameOf(id));
    if (value instanceof Unknown) object.open = value.derived();
  }
}

function declareNamespace(run: DryRun, { id, body }: TSModuleDeclaration, outer: Scope): Obj {
  const object = mergedObject(id, outer);
  const scope = outer.child();
  if (!body) return object;
  if (body.type === 'TSModuleDeclaration') {
    object.put(nameOf(body.id), declareNamespace(run, body, scope));
    return object;
  }
  const exported = body.body.flatMap((node) => (node.type === 'ExportNamedDeclaration' ? [node.declaration] : []));
  for (const name of exported.flatMap(boundNames)) {
    const write = new Native((_, [value]) => writeVariable(run, name, value, scope));
    object.put(name, new Accessor(new Native(() => scope.find(name)?.value), write));
  }
  executeBody(run, body.body, scope);
  return object;
}

export function executeTypeScript(run: DryRun, node: Node, scope: Scope): void {
  if (node.type === 'TSEnumDeclaration' && !node.declare) declareEnum(run, node, scope);
  else if (node.type === 'TSModuleDeclaration' && !node.declare) declareNamespace(run, node, scope);
  else if (node.type === 'TSExportAssignment')
    setProperty(run, scope.find('module')?.value, 'exports', evaluate(run, node.expression, scope));
  else if (node.type === 'TSImportEqualsDeclaration' && node.importKind !== 'type') {
    const from = node.moduleReference;
    const value =
      from.type === 'TSExternalModuleReference'
        ? run.loader.require(from.expression.value, scope.source.file)
        : evaluate(run, from, scope);
    initialize(node.id.name, value, scope);
  }
}
