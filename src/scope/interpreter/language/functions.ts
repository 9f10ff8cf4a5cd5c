import type { AwaitExpression, Node, YieldExpression } from '@babel/types';
import type { Closure } from '../runtime/callables.js';
import { allocate } from '../runtime/current.js';
import { attempt, type Exit, landing, mayThrow, raiseDoubt, speculate, THREW } from '../runtime/doubt.js';
import { dependOn, iteratorOver, listOf } from '../runtime/iteration.js';
import { LIMITS, LimitExceeded } from '../runtime/limits.js';
import { markOpen } from '../runtime/mutation.js';
import type { Changeable, DryRun } from '../runtime/run.js';
import type { Frame, Scope } from '../runtime/scope.js';
import { join, oneOf, Unknown } from '../runtime/unknown.js';
import { type Arr, Promised, Thrown, type Value } from '../runtime/values.js';
import { evaluateImport } from './chains.js';
import { evaluate } from './expressions.js';
import { bindList } from './patterns.js';
import { executeBody } from './statements.js';
import { boundNames } from './syntax.js';

/** A call takes several times as long as a plain step. */
const CALL_STEPS = 3;

const leavesFunction = ({ type }: Exit): boolean => type === 'return' || type === 'await';

/** Runs `prelude` after binding the parameters, as a constructor needs. */
function runBody(run: DryRun, closure: Closure, args: Value[], frame: Frame, prelude?: (scope: Scope) => void): Value {
  const { params, body, type } = closure.node;
  const scope = closure.scope.child(type === 'ArrowFunctionExpression' ? closure.scope.frame : frame, true);
  const { result, settled } = landing(run, leavesFunction, () => {
    if (params.length > 0) {
      const declared = params[0]?.type === 'Identifier' && params[0].name === 'this' ? params.slice(1) : params;
      // A default value sees the later parameters, not the outer variables of their names.
      if (declared.some((param) => param.type !== 'Identifier'))
        for (const name of declared.flatMap(boundNames)) scope.declare(name, undefined).ready = false;
      bindList(run, declared, { items: args }, scope, 'let');
    }
    prelude?.(scope);
    if (body.type !== 'BlockStatement') return evaluate(run, body, scope);
    return executeBody(run, body.body, scope)?.value;
  });
  const returns = settled.filter(({ exit }) => exit?.type === 'return');
  const values = [...returns.map(({ exit }) => exit?.value), ...(result === THREW ? [] : [result])];
  const cause = (returns.at(-1) ?? settled[0])?.cause;
  return cause ? join(cause, values) : values[0];
}

/** A generator runs to its end at once, so its items hold only while what it read stays as it was. */
function runGenerator(run: DryRun, closure: Closure, args: Value[], frame: Frame): Value {
  const cause = run.unknown('when a generator is resumed');
  const { reads: outer } = run;
  const reads = new Set<Changeable>();
  const { clock } = run;
  run.reads = reads;
  let yielded: Arr | undefined;
  const finished = speculate(run, cause, () => {
    yielded = iteratorOver([]);
    return runBody(run, closure, args, { ...frame, yielded });
  });
  run.reads = outer;
  const older = [...reads].filter(({ createdAt }) => createdAt.order <= clock);
  for (const source of older) run.noteRead(source);
  if (yielded && finished === THREW) yielded.open ??= cause;
  return yielded && dependOn(yielded, older);
}

function runAsync(run: DryRun, closure: Closure, args: Value[], frame: Frame): Value {
  const cause = run.unknown('when a promise settles');
  const result = attempt(() => runBody(run, closure, args, frame));
  if (!(result instanceof Thrown)) return new Promised(result, cause);
  // Awaited or not, a rejection that nothing handles fails the load too. But only an `await` brings it to a `catch`.
  if (run.catchMark === undefined) throw result;
  mayThrow(run, cause);
  return new Promised(cause, cause);
}

export function callClosure(
  run: DryRun,
  closure: Closure,
  args: Value[],
  frame: Frame,
  prelude?: (scope: Scope) => void,
): Value {
  const { site, doubt } = run;
  const order = run.doubts.at(-1)?.order ?? 0;
  const { entered } = closure;
  // Recursion under a condition that arose inside the function itself has no known end.
  const reentries = entered && order > entered.order ? entered.reentries + 1 : (entered?.reentries ?? 0);
  if (doubt && reentries > 1) return doubt.derived();
  if (run.callDepth >= LIMITS.callDepth) throw new LimitExceeded(`calls nest more than ${LIMITS.callDepth} deep`);
  run.spend(CALL_STEPS);
  run.callDepth++;
  closure.entered = { order, reentries };
  try {
    if (closure.node.generator) return runGenerator(run, closure, args, frame);
    return closure.node.async ? runAsync(run, closure, args, frame) : runBody(run, closure, args, frame, prelude);
  } finally {
    run.callDepth--;
    closure.entered = entered;
    run.site = site;
  }
}

function awaited(value: Value): Value {
  if (value instanceof Promised) return awaited(value.value);
  if (!(value instanceof Unknown) || value.options.length === 0) return value;
  const options = value.options.map(awaited);
  return value.exhaustive ? oneOf(value, options) : value.derived(options);
}

/** Playwright waits for a module's top-level `await`, but not for a function that it or the module calls. */
export function suspend(run: DryRun, node: Node, scope: Scope): void {
  const cause = new Unknown('an earlier `await`', { node, source: scope.source });
  if (scope.inFunction) raiseDoubt(run, cause, { type: 'await' });
  else mayThrow(run, cause);
}

export function evaluateAwait(run: DryRun, node: AwaitExpression, scope: Scope): Value {
  const { argument } = node;
  const isImport = argument.type === 'CallExpression' && argument.callee.type === 'Import';
  const value = isImport ? evaluateImport(run, argument, scope, true) : awaited(evaluate(run, argument, scope));
  suspend(run, node, scope);
  return value;
}

export function evaluateYield(run: DryRun, node: YieldExpression, scope: Scope): Value {
  const value = node.argument ? evaluate(run, node.argument, scope) : undefined;
  const { yielded } = scope.frame;
  if (yielded) {
    const list = node.delegate ? listOf(run, value) : { items: [value], open: undefined };
    const doubt = run.changing(yielded) ?? list.open;
    if (doubt) markOpen(run, yielded, doubt);
    const items = list.items.slice(0, LIMITS.yields + 1);
    run.spend(items.length);
    allocate('item', items.length);
    yielded.items.push(...items);
    if (yielded.items.length > LIMITS.yields) {
      markOpen(run, yielded, run.unknown(`a generator of more than ${LIMITS.yields} items`));
      throw new Thrown(undefined, run.site);
    }
  }
  return run.unknown('what a generator is resumed with');
}
