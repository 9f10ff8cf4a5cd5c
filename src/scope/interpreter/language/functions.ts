import type { AwaitExpression, Node, YieldExpression } from '@babel/types';
import type { Closure } from '../runtime/callables.js';
import { type Exit, landing, mayThrow, raiseDoubt, speculate, THREW } from '../runtime/doubt.js';
import { iteratorOver, listOf } from '../runtime/iteration.js';
import { LIMITS, LimitExceeded } from '../runtime/limits.js';
import { markOpen } from '../runtime/mutation.js';
import type { Run } from '../runtime/run.js';
import type { Frame, Scope } from '../runtime/scope.js';
import { join, oneOf, Unknown } from '../runtime/unknown.js';
import { Arr, Promised, Thrown, type Value } from '../runtime/values.js';
import { evaluateImport } from './chains.js';
import { evaluate } from './expressions.js';
import { hoistVars } from './hoisting.js';
import { bindList } from './patterns.js';
import { executeBlock } from './statements.js';

/** A generator runs to its end at once, so an endless one is cut off here. */
const MOST_YIELDS = 2000;

const leavesFunction = ({ type }: Exit): boolean => type === 'return' || type === 'await';

/** Runs `prelude` after binding the parameters, as a constructor needs. */
function runBody(run: Run, closure: Closure, args: Value[], frame: Frame, prelude?: (scope: Scope) => void): Value {
  const { params, body, type } = closure.node;
  const scope = closure.scope.child(type === 'ArrowFunctionExpression' ? closure.scope.frame : frame, true);
  const { result, settled } = landing(run, leavesFunction, () => {
    if (params.length > 0) {
      const declared = params[0]?.type === 'Identifier' && params[0].name === 'this' ? params.slice(1) : params;
      bindList(run, declared, new Arr(args), scope, 'let');
    }
    prelude?.(scope);
    if (body.type !== 'BlockStatement') return evaluate(run, body, scope);
    hoistVars(body.body, scope);
    return executeBlock(run, body.body, scope)?.value;
  });
  const returns = settled.filter(({ exit }) => exit?.type === 'return');
  const values = [...returns.map(({ exit }) => exit?.value), ...(result === THREW ? [] : [result])];
  const cause = (returns.at(-1) ?? settled[0])?.cause;
  return cause ? join(cause, values) : values[0];
}

function runGenerator(run: Run, closure: Closure, args: Value[], frame: Frame): Value {
  const cause = run.unknown('when a generator is resumed');
  let yielded: Arr | undefined;
  const finished = speculate(run, cause, () => {
    yielded = iteratorOver([]);
    return runBody(run, closure, args, { ...frame, yielded });
  });
  if (yielded && finished === THREW) yielded.open ??= cause;
  return yielded;
}

function runAsync(run: Run, closure: Closure, args: Value[], frame: Frame): Value {
  const cause = run.unknown('when a promise settles');
  // An exception is left to propagate: awaited or not, a rejection that nothing handles fails the load too.
  return new Promised(runBody(run, closure, args, frame), cause);
}

export function callClosure(
  run: Run,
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
export function suspend(run: Run, node: Node, scope: Scope): void {
  const cause = new Unknown('an earlier `await`', { node, source: scope.source });
  if (scope.inFunction) raiseDoubt(run, cause, { type: 'await' });
  else mayThrow(run, cause);
}

export function evaluateAwait(run: Run, node: AwaitExpression, scope: Scope): Value {
  const { argument } = node;
  const isImport = argument.type === 'CallExpression' && argument.callee.type === 'Import';
  const value = isImport ? evaluateImport(run, argument, scope, true) : awaited(evaluate(run, argument, scope));
  suspend(run, node, scope);
  return value;
}

export function evaluateYield(run: Run, node: YieldExpression, scope: Scope): Value {
  const value = node.argument ? evaluate(run, node.argument, scope) : undefined;
  const { yielded } = scope.frame;
  if (yielded) {
    const list = node.delegate ? listOf(run, value) : new Arr([value]);
    const doubt = run.changing(yielded.born) ?? list.open;
    if (doubt) markOpen(run, yielded, doubt);
    yielded.items = yielded.items.concat(list.items);
    if (yielded.items.length > MOST_YIELDS) {
      markOpen(run, yielded, run.unknown('a very long generator'));
      throw new Thrown(undefined, run.site);
    }
  }
  return run.unknown('what a generator is resumed with');
}
