// Finds calls of node:assert in test bodies. Playwright records no step for them, so only the source shows them.
import type { Node } from '@babel/types';
import { boundNames, nameOf, unwrap, walk } from './language/syntax.js';
import { ClassValue, Closure } from './runtime/callables.js';
import { attempt } from './runtime/doubt.js';
import { getProperty } from './runtime/properties.js';
import type { DryRun } from './runtime/run.js';
import { Unknown } from './runtime/unknown.js';
import { isNullish, Thrown, type Value } from './runtime/values.js';

/** What a name or a chain of properties in a function's body stands for, without running the body. */
function resolver(run: DryRun, closure: Closure, locals: Map<string, Node | undefined>): (node: Node) => Value {
  const following = new Set<Node>();
  const member = (object: Value, key: string): Value => (isNullish(object) ? undefined : getProperty(run, object, key));
  const resolve = (wrapped: Node | undefined): Value => {
    const node = wrapped && unwrap(wrapped);
    if (!node || following.has(node)) return undefined;
    following.add(node);
    const value = meaning(node);
    following.delete(node);
    return value;
  };
  const meaning = (node: Node): Value => {
    switch (node.type) {
      case 'Identifier': {
        if (locals.has(node.name)) return resolve(locals.get(node.name));
        const binding = closure.scope.find(node.name);
        return binding?.imported ? binding.imported() : binding?.value;
      }
      case 'ThisExpression':
        return closure.home ?? closure.scope.frame.self;
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return node.computed ? undefined : member(resolve(node.object), nameOf(node.property));
      case 'NewExpression': {
        const type = resolve(node.callee);
        return type instanceof ClassValue ? member(type, 'prototype') : undefined;
      }
      case 'AwaitExpression':
        return resolve(node.argument);
      case 'SequenceExpression':
        return resolve(node.expressions.at(-1));
      case 'CallExpression': {
        const [specifier] = node.arguments;
        const loads = node.callee.type === 'Import' || nameOf(node.callee) === 'require';
        const isAssert = specifier?.type === 'StringLiteral' && /^(node:)?assert(\/strict)?$/.test(specifier.value);
        return loads && isAssert ? run.loader.require(specifier.value, closure.scope.source.file) : undefined;
      }
      default:
        return undefined;
    }
  };
  return resolve;
}

/** The functions that a body calls or passes on, as far as their names tell. */
function calleesOf(run: DryRun, closure: Closure): Value[] {
  const locals = new Map<string, Node | undefined>();
  const targets: Node[] = [];
  walk(closure.node, (node) => {
    if ('params' in node) for (const name of (node.params as Node[]).flatMap(boundNames)) locals.set(name, undefined);
    if (node.type === 'FunctionDeclaration' && node.id && node !== closure.node) locals.set(node.id.name, undefined);
    if (node.type === 'VariableDeclarator')
      for (const name of boundNames(node.id)) locals.set(name, node.init ?? undefined);
    if (node.type === 'CallExpression' || node.type === 'OptionalCallExpression')
      targets.push(node.callee, ...node.arguments.filter(({ type }) => type === 'Identifier'));
    return true;
  });
  const resolve = resolver(run, closure, locals);
  return targets
    .map((target) => attempt(() => resolve(target)))
    .filter((value): value is Value => !(value instanceof Thrown));
}

/** Gives a test of whether a function calls node:assert, itself or through the functions that it names. */
export function createAssertFinder(run: DryRun): (body: Value) => boolean {
  const callees = new Map<Value, Value[]>();
  return (body) => {
    const reached = new Set([body]);
    for (const value of reached) {
      if (value instanceof Unknown && value.origin?.kind === 'assert') return true;
      if (value instanceof Closure && !callees.has(value)) callees.set(value, calleesOf(run, value));
      const next = value instanceof Unknown ? value.options : callees.get(value);
      for (const callee of next ?? []) reached.add(callee);
    }
    return false;
  };
}
