// Reads and writes of variables and properties.

import type { Program } from '@babel/types';
import { walk } from '../interpreter/language/syntax.js';
import { Closure, Native, Registrar } from '../interpreter/runtime/callables.js';
import { getProperty } from '../interpreter/runtime/properties.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { isExpect, Unknown } from '../interpreter/runtime/unknown.js';
import { Accessor, Arr, isNullish, isPrimitive, Obj, type Value } from '../interpreter/runtime/values.js';
import { assertTerm, expectTerm } from './assertions.js';
import { callFunction } from './calls.js';
import { Basis, basisOf, fromProduct, print, SETTING, Term } from './terms.js';
import type { Trace } from './trace.js';

/** Gives what the interpreter does not know the name that the test has for it. */
export function named(trace: Trace, value: Value, text: string, name = text): Value {
  if (!(value instanceof Unknown) || value instanceof Term) return value;
  if (value.origin?.kind === 'assert') return assertTerm(trace, name);
  if (isExpect(value) || name === 'expect') return expectTerm(trace);
  // A decorated method, or a function or page object that a condition picks.
  const isCode = (option: Value): boolean => option instanceof Obj && !/^[[{/]/.test(print(option));
  return (
    value.options.find((option) => isCode(option) || option instanceof Registrar) ??
    new Term(text, { basis: basisIn(value, text) })
  );
}

function basisIn({ reason, origin }: Unknown, text: string): number | undefined {
  if (SETTING.test(reason)) return Basis.setting;
  if (text === 'process.env' || reason.includes('process.env')) return Basis.variable;
  return origin?.kind === 'missing' ? Basis.product : undefined;
}

/** An empty array in a variable is there to be filled, perhaps by code that is not followed. */
function unlessFilledLater(value: Value): Value {
  return value instanceof Arr && value.items.length === 0 ? new Term('[]', { constants: '[]' }) : value;
}

const assignedNames = new WeakMap<Program, Set<string>>();

function isAssignedIn(program: Program, name: string): boolean {
  let names = assignedNames.get(program);
  if (!names) {
    const found = new Set<string>();
    walk(program, (node) => {
      if (node.type === 'AssignmentExpression' && node.operator === '=' && node.left.type === 'Identifier')
        found.add(node.left.name);
      return true;
    });
    names = found;
    assignedNames.set(program, names);
  }
  return names.has(name);
}

export function readVariable(trace: Trace, name: string, scope: Scope): Value {
  const binding = scope.find(name);
  if (!binding) {
    if (name === 'undefined') return undefined;
    const isPure = /^(Object|Array|JSON|String|Number|RegExp)$/.test(name);
    return named(trace, isPure ? getProperty(trace.run, trace.run.globals, name) : new Unknown(name), name);
  }
  const catcher = trace.isLogging ? undefined : trace.reached.answers.get(binding);
  if (catcher) catcher.isUsed = true;
  for (const each of trace.promised.get(binding) ?? [])
    if (!trace.assertions.includes(each)) trace.assertions.push(each);
  if (trace.variables.has(binding)) return unlessFilledLater(trace.variables.get(binding));
  const value = binding.imported ? trace.ask(binding.imported) : binding.value;
  // Another test may have set it by now.
  const isPlaceholder = isPrimitive(value) && !value && !binding.isConstant && binding.revision === 0;
  if (isNullish(value)) return new Term(name);
  if (isPlaceholder && isAssignedIn(scope.source.program, name)) return fromProduct(name);
  return unlessFilledLater(named(trace, value, name));
}

/** What is assigned may not last or may not happen, so a constant is no longer relied on. */
export function unsettled(trace: Trace, value: Value, name: string): Value {
  const { open } = trace.reached;
  const basis = open.some(({ isExcused }) => isExcused) ? Basis.setting : open.length > 0 ? Basis.product : 0;
  if (!(value instanceof Term))
    return value instanceof Obj ? value : new Term(name, { constants: print(value), basis });
  const isCertain = !trace.isIndexing || open.length === 0 || value.traits.call || value.traits.member;
  return isCertain ? value : new Term(value.reason, { basis: basis | basisOf(value) });
}

export function readMember(trace: Trace, object: Value, key: string, receiver = object): Value {
  if (object instanceof Term && object.traits.member) return object.traits.member(key);
  const text = (): string => `${object instanceof Registrar ? 'test' : print(object)}.${key}`;
  if (object instanceof Unknown && key === 'length') return new Term(text(), { kind: 'count' });
  if (object instanceof Unknown || isNullish(object) || trace.altered.has(object))
    return named(trace, new Unknown(key), text(), key);
  for (let holder = object instanceof Obj ? object : null; holder; holder = holder.proto) {
    const written = trace.properties.get(holder);
    if (written?.has(key)) return written.get(key);
    const slot = holder.props.get(key);
    if (slot instanceof Accessor && slot.get instanceof Closure) return callFunction(trace, slot.get, [], receiver);
    if (holder.props.has(key)) break;
  }
  const value = trace.ask((run) => getProperty(run, object, key));
  if (object instanceof Registrar && value instanceof Native && !(value instanceof Registrar)) return new Term(text());
  return value instanceof Unknown ? named(trace, value, text(), key) : value;
}

export function writeMember(trace: Trace, object: Value, key: Value, value: Value): void {
  if (!(object instanceof Obj)) return;
  if (typeof key !== 'string') trace.altered.add(object);
  else trace.properties.set(object, (trace.properties.get(object) ?? new Map()).set(key, value));
}
