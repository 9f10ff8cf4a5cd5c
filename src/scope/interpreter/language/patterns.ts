import type { Node, ObjectPattern } from '@babel/types';
import { traced } from '../playwright/api.js';
import { speculateEach } from '../runtime/doubt.js';
import { listOf } from '../runtime/iteration.js';
import { copyProperties, setProperty } from '../runtime/mutation.js';
import { anyItem, getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { oneOf, Unknown } from '../runtime/unknown.js';
import { Arr, isNullish, type List, Obj, type Value } from '../runtime/values.js';
import { evaluate, keyOf } from './expressions.js';
import { nameGivenBy, unwrap } from './syntax.js';
import { assignVariable, initialize, writeVariable } from './variables.js';

/** `let` and `const` make a new variable; `var` writes to a hoisted one. */
type BindingMode = 'let' | 'const' | 'var' | 'assign';

export const modeOf = (kind: string): BindingMode => (kind === 'var' || kind === 'let' ? kind : 'const');

function bindObject(run: DryRun, node: ObjectPattern, value: Value, scope: Scope, mode: BindingMode): void {
  if (isNullish(value)) throw run.error(`cannot destructure ${value}`);
  const taken = [];
  for (const property of node.properties) {
    if (property.type === 'RestElement') {
      const rest = new Obj();
      copyProperties(run, rest, value);
      for (const key of taken) if (!(key instanceof Unknown)) rest.remove(key);
      const unknownKey = taken.find((key) => key instanceof Unknown);
      bind(run, property.argument, unknownKey?.derived([rest]) ?? rest, scope, mode);
    } else {
      const key = keyOf(run, property.key, property.computed, scope);
      taken.push(key);
      const member = getProperty(run, value, key);
      const site = { node: property, source: scope.source };
      bind(run, property.value, run.registry.traces ? traced(member, value, site) : member, scope, mode);
    }
  }
}

/** Binds the elements of an array pattern, or a function's parameters. */
export function bindList(run: DryRun, targets: (Node | null)[], list: List, scope: Scope, mode: BindingMode): void {
  targets.forEach((target, index) => {
    if (target?.type === 'RestElement')
      bind(run, target.argument, new Arr([...list.items.slice(list.open ? 0 : index)], list.open), scope, mode);
    else if (target) bind(run, target, list.open ? anyItem(run, list, list.open) : list.items[index], scope, mode);
  });
}

export function bind(run: DryRun, target: Node, value: Value, scope: Scope, mode: BindingMode): void {
  const node = unwrap(target);
  switch (node.type) {
    case 'Identifier':
      if (mode === 'let' || mode === 'const') initialize(node.name, value, scope).isConstant = mode === 'const';
      else if (mode === 'var') writeVariable(run, node.name, value, scope);
      else assignVariable(run, node, value, scope);
      break;
    case 'MemberExpression':
      setProperty(run, evaluate(run, node.object, scope), keyOf(run, node.property, node.computed, scope), value);
      break;
    case 'AssignmentPattern': {
      const fallback = (): Value => evaluate(run, node.right, scope, nameGivenBy(node.left));
      const mayBeUndefined = value instanceof Unknown && (!value.exhaustive || value.options.includes(undefined));
      const given = mayBeUndefined ? oneOf(value, [value, ...speculateEach(run, value, [fallback])]) : value;
      bind(run, node.left, given === undefined ? fallback() : given, scope, mode);
      break;
    }
    case 'ObjectPattern':
      bindObject(run, node, value, scope, mode);
      break;
    case 'ArrayPattern':
      bindList(run, node.elements, listOf(run, value), scope, mode);
      break;
    case 'TSParameterProperty':
      bind(run, node.parameter, value, scope, mode);
      break;
  }
}
