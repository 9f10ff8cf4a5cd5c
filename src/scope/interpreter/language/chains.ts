// Member reads and calls, which share the short-circuit of optional chains.
import type * as t from '@babel/types';
import { traced } from '../playwright/api.js';
import { call, callMethod, construct } from '../runtime/calls.js';
import { speculateEach } from '../runtime/doubt.js';
import { callUnknown } from '../runtime/escape.js';
import { listOf } from '../runtime/iteration.js';
import { checkSize } from '../runtime/limits.js';
import { nullishnessOf } from '../runtime/operators.js';
import { anyItem, getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { oneOf, Unknown } from '../runtime/unknown.js';
import { Arr, isNullish, type Key, type List, Obj, Promised, type Value } from '../runtime/values.js';
import { callSuper } from './classes.js';
import { evaluate, keyOf } from './expressions.js';
import { unwrap } from './syntax.js';

const SHORTED = Symbol('short-circuited');
/** More than any function declares, so that a spread of unknown length leaves no parameter undefined. */
const SPREAD_WIDTH = 8;

type CallNode = t.CallExpression | t.OptionalCallExpression;

interface Reference {
  value: Value;
  self?: Value;
  key?: Key | Unknown;
}

/** The elements of an array literal or an argument list. */
export function evaluateList(run: DryRun, nodes: (t.Node | null)[], scope: Scope): List {
  const list: List = { items: [] };
  for (const node of nodes) {
    if (!node) list.items.length++;
    else if (node.type === 'SpreadElement') {
      const spread = listOf(run, evaluate(run, node.argument, scope));
      run.spend(spread.items.length >> 2);
      checkSize(list.items.length + spread.items.length, 'arrayLength');
      for (const item of spread.items) list.items.push(item);
      list.open ??= spread.open;
    } else list.items.push(evaluate(run, node, scope));
  }
  return list;
}

/** Stands in for the arguments of a list whose length is unknown. */
function spreadArguments(run: DryRun, list: List): Value[] {
  return list.open ? Array(SPREAD_WIDTH).fill(anyItem(run, list, list.open)) : [...list.items];
}

/** Stand-in arguments are not the real ones, so neither are the effects of a call with them. */
export function withArguments(run: DryRun, list: List, perform: (args: Value[]) => Value): Value {
  if (!list.open) return perform(list.items);
  const args = spreadArguments(run, list);
  return list.open.derived(speculateEach(run, list.open, [() => perform(args)]));
}

function reference(run: DryRun, target: t.Node, scope: Scope): Reference {
  const node = unwrap(target);
  if (node.type === 'OptionalCallExpression') return { value: evaluateCallLink(run, node, scope) };
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression')
    return { value: evaluate(run, node, scope) };
  const isSuper = node.object.type === 'Super';
  const self = isSuper ? scope.frame.self : linkOf(run, node, node.object, scope).value;
  if (self === SHORTED || (node.optional && isNullish(self))) return { value: SHORTED };
  const readKey = (): Key | Unknown => keyOf(run, node.property, node.computed, scope);
  const absent = node.type === 'OptionalMemberExpression' && node.computed && nullishnessOf(self);
  const key = absent instanceof Unknown ? (speculateEach(run, absent, [readKey])[0] ?? absent) : readKey();
  const site = { node, source: scope.source };
  run.site = site;
  const { home } = scope.frame;
  const holder = isSuper ? (home?.open ?? home?.proto) : self;
  const value = getProperty(run, holder, key, self);
  return { value: run.registry.traces ? traced(value, self, site) : value, self, key };
}

/** What a member read or a call goes on from. Parentheses end an optional chain, and its short circuit with it. */
function linkOf(run: DryRun, node: t.Node, previous: t.Node, scope: Scope): Reference {
  const link = reference(run, previous, scope);
  return link.value === SHORTED && !node.type.startsWith('Optional') ? { value: undefined } : link;
}

function invoke(run: DryRun, node: t.Node, { value, self, key }: Reference, list: List, scope: Scope): Value {
  run.site = { node, source: scope.source, scope };
  return withArguments(run, list, (args) =>
    key === undefined ? call(run, value, args) : callMethod(run, self, key, value, args),
  );
}

export function evaluateImport(run: DryRun, node: CallNode, scope: Scope, isAwaited: boolean): Value {
  const [specifier] = evaluateList(run, node.arguments, scope).items;
  run.site = { node, source: scope.source };
  return run.loader.importLater(specifier, scope, isAwaited);
}

function evaluateCallLink(run: DryRun, node: CallNode, scope: Scope): Value {
  if (node.callee.type === 'Super') {
    const { constructing, self } = scope.frame;
    const args = spreadArguments(run, evaluateList(run, node.arguments, scope));
    if (constructing && self instanceof Obj) callSuper(run, constructing, self, args, scope);
    return self;
  }
  if (node.callee.type === 'Import')
    return new Promised(evaluateImport(run, node, scope, false), run.unknown('when a dynamic import settles'));
  const callee = linkOf(run, node, node.callee, scope);
  if (callee.value === SHORTED || (node.optional && isNullish(callee.value))) return SHORTED;
  const perform = (): Value => invoke(run, node, callee, evaluateList(run, node.arguments, scope), scope);
  const absent = node.type === 'OptionalCallExpression' && nullishnessOf(callee.value);
  return absent instanceof Unknown ? oneOf(absent, [undefined, ...speculateEach(run, absent, [perform])]) : perform();
}

/** A member read or a call, optional or not. */
export function evaluateChain(run: DryRun, node: t.Node, scope: Scope): Value {
  const value = node.type === 'CallExpression' ? evaluateCallLink(run, node, scope) : reference(run, node, scope).value;
  return value === SHORTED ? undefined : value;
}

export function evaluateNew(run: DryRun, node: t.NewExpression, scope: Scope): Value {
  const callee = evaluate(run, node.callee, scope);
  const list = evaluateList(run, node.arguments, scope);
  run.site = { node, source: scope.source };
  return list.open ? callUnknown(run, list.open, [callee, ...list.items]) : construct(run, callee, list.items);
}

export function evaluateTag(run: DryRun, node: t.TaggedTemplateExpression, scope: Scope): Value {
  const tag = reference(run, node.tag, scope);
  const { quasis, expressions } = node.quasi;
  const strings = new Arr(quasis.map(({ value }) => value.cooked));
  strings.defineHidden('raw', new Arr(quasis.map(({ value }) => value.raw)));
  return invoke(run, node, tag, { items: [strings, ...evaluateList(run, expressions, scope).items] }, scope);
}
