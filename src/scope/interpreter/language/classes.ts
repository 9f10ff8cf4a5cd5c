import type { Class, ClassMethod, ClassPrivateMethod, ObjectMethod } from '@babel/types';
import { ClassValue, Closure, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import { callUnknown } from '../runtime/escape.js';
import { defineProperty, markOpen } from '../runtime/mutation.js';
import { getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Accessor, isNullish, Obj, type Value } from '../runtime/values.js';
import { decorate } from './decorators.js';
import { evaluate, keyOf } from './expressions.js';
import { callClosure } from './functions.js';
import { executeBody } from './statements.js';
import { boundNames } from './syntax.js';

export function defineMethod(
  run: DryRun,
  holder: Obj,
  node: ObjectMethod | ClassMethod | ClassPrivateMethod,
  scope: Scope,
  initializers: Value[] = [],
): void {
  const key = keyOf(run, node.key, node.computed, scope);
  const closure = new Closure(node, scope, typeof key === 'string' ? key : '');
  closure.home = holder;
  const method = decorate(run, node, key, closure, scope, initializers);
  const old = key instanceof Unknown ? undefined : holder.props.get(key);
  const { get, set } = old instanceof Accessor ? old : new Accessor();
  const slot =
    node.kind === 'get' ? new Accessor(method, set) : node.kind === 'set' ? new Accessor(get, method) : method;
  if (node.type === 'ObjectMethod' || key instanceof Unknown) defineProperty(run, holder, key, slot);
  else holder.defineHidden(key, slot);
}

/** A class and its base may each have a private field of one name, which are not told apart. */
function definePrivate(run: DryRun, self: Obj, name: string, value: Value): void {
  const clash = run.unknown(`two private fields named \`${name}\``);
  self.defineHidden(name, self.props.has(name) ? new Accessor(new Native(() => clash)) : value);
}

function inherit(run: DryRun, type: ClassValue, prototype: Obj, parent: Value): void {
  type.parent = parent;
  if (parent instanceof ClassValue || parent instanceof Closure) {
    const inherited = getProperty(run, parent, 'prototype');
    type.proto = parent;
    if (inherited instanceof Obj) prototype.proto = inherited;
  } else if (!isNullish(parent)) {
    type.open = parent instanceof Unknown ? parent.derived() : run.unknown('a built-in base class');
    type.parent = prototype.open = type.open;
  }
}

export function evaluateClass(run: DryRun, node: Class, outer: Scope, name = ''): Value {
  const type = new ClassValue(node.id?.name ?? name);
  const prototype = getProperty(run, type, 'prototype') as Obj;
  const scope = outer.child();
  scope.keep();
  allocate('map', node.body.body.length);
  type.definition = { node, scope };
  if (node.id) scope.declare(node.id.name, type);
  if (node.superClass) inherit(run, type, prototype, evaluate(run, node.superClass, scope));
  const statics: ((type: Obj) => void)[] = [];
  // What decorators pass to `addInitializer`.
  const added: Record<'static' | 'instance' | 'class', Value[]> = { static: [], instance: [], class: [] };
  const runAdded = (when: keyof typeof added, self: Value): void => {
    for (const initializer of added[when]) call(run, initializer, [], self);
  };
  type.fields.push((self) => runAdded('instance', self));
  for (const member of node.body.body) {
    const initializers = 'static' in member && member.static ? added.static : added.instance;
    if (member.type === 'ClassMethod' && member.kind === 'constructor') {
      type.init = new Closure(member, scope);
      type.init.home = prototype;
    } else if (member.type === 'ClassMethod' || member.type === 'ClassPrivateMethod')
      defineMethod(run, member.static ? type : prototype, member, scope, initializers);
    else if (member.type === 'StaticBlock')
      statics.push((self) => executeBody(run, member.body, scope.child({ self, home: type })));
    else if ('value' in member && !('declare' in member && member.declare)) {
      const key = keyOf(run, member.key, 'computed' in member && member.computed, scope);
      const name = typeof key === 'string' ? key : '';
      const mapper = decorate(run, member, key, undefined, scope, initializers);
      (member.static ? statics : type.fields).push((self) => {
        const inner = scope.child({ self, home: member.static ? type : prototype });
        const written = member.value ? evaluate(run, member.value, inner, name) : undefined;
        const value =
          mapper instanceof Unknown ? mapper.derived([written, call(run, mapper, [written], self)]) : written;
        if (member.key.type === 'PrivateName') definePrivate(run, self, name, value);
        else if (member.value || key instanceof Unknown || !self.props.has(key)) defineProperty(run, self, key, value);
      });
    }
  }
  const decorated = decorate(run, node, type.name, type, outer, added.class);
  runAdded('static', type);
  for (const initialize of statics) initialize(type);
  runAdded('class', decorated);
  return decorated;
}

/** Sets TypeScript's parameter properties, then the fields. */
function initializeFields(run: DryRun, type: ClassValue, instance: Obj, scope?: Scope): void {
  const properties = type.init?.node.params.filter((param) => param.type === 'TSParameterProperty') ?? [];
  for (const name of properties.flatMap(boundNames)) defineProperty(run, instance, name, scope?.find(name)?.value);
  for (const initialize of type.fields) initialize(instance);
}

/** What `super(...)` does in a constructor of `type`. */
export function callSuper(run: DryRun, type: ClassValue, instance: Obj, args: Value[], scope?: Scope): void {
  const { parent } = type;
  if (parent instanceof ClassValue || parent instanceof Closure) instantiate(run, parent, instance, args);
  else if (parent instanceof Unknown) markOpen(run, instance, callUnknown(run, parent, args));
  initializeFields(run, type, instance, scope);
}

/** Runs a constructor on a new instance, and gives what the constructor returns. */
export function instantiate(run: DryRun, type: ClassValue | Closure, instance: Obj, args: Value[]): Value {
  if (type instanceof Closure) return call(run, type, args, instance);
  if (!type.init) return void callSuper(run, type, instance, args);
  const frame = { self: instance, args, home: type.init.home, constructing: type };
  return callClosure(run, type.init, args, frame, (scope) => {
    if (isNullish(type.parent)) initializeFields(run, type, instance, scope);
  });
}
