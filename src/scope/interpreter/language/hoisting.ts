import type { Node, Statement } from '@babel/types';
import { Closure } from '../runtime/callables.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { boundNames } from './syntax.js';

/** The declaration in a statement, exported or not. */
function declarationIn(node: Node): Node {
  const isExport = node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration';
  return (isExport && node.declaration) || node;
}

const NESTED_STATEMENTS = ['body', 'consequent', 'alternate', 'init', 'left', 'block', 'handler', 'finalizer', 'cases'];

function varNames(statement: Node): string[] {
  const node = declarationIn(statement);
  if (node.type === 'VariableDeclaration') return node.kind === 'var' ? boundNames(node) : [];
  if (!/Statement$|^SwitchCase$|^CatchClause$/.test(node.type) || node.type === 'ExpressionStatement') return [];
  const fields = node as unknown as Record<string, Node | Node[] | undefined>;
  return NESTED_STATEMENTS.flatMap((field) => fields[field] ?? []).flatMap(varNames);
}

const varNamesByBody = new WeakMap<Statement[], string[]>();

/** Declares the `var`s of a function or module, however deep in its blocks. */
export function hoistVars(body: Statement[], scope: Scope): void {
  let names = varNamesByBody.get(body);
  if (!names) {
    names = body.flatMap(varNames);
    varNamesByBody.set(body, names);
  }
  for (const name of names) if (!scope.bindings.has(name)) scope.declare(name, undefined);
}

/** Declares a block's own names, so that they shadow outer ones from its start. */
export function hoistBlock(run: DryRun, body: Statement[], scope: Scope): void {
  run.spend(body.length >> 1);
  for (const statement of body) {
    const node = declarationIn(statement);
    if (node.type === 'FunctionDeclaration') {
      const name = node.id?.name ?? 'default';
      scope.declare(name, new Closure(node, scope, name));
    } else if (node.type !== 'Identifier' && (node.type !== 'VariableDeclaration' || node.kind !== 'var'))
      for (const name of boundNames(node)) if (!scope.bindings.has(name)) scope.declare(name, undefined).ready = false;
  }
}
