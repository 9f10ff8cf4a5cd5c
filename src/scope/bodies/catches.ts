// What becomes of a check's failure in `try`, `.catch` and the combinators of promises.
import type { Node, TryStatement } from '@babel/types';
import { nameOf } from '../interpreter/language/syntax.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Arr, type Value } from '../interpreter/runtime/values.js';
import { type Branch, branchOn, canFail, opposite } from './branches.js';
import { type Assertion, isWait } from './facts.js';
import { bind } from './patterns.js';
import type { Catcher, ReachedCheck } from './reached.js';
import { type CertainExit, execute } from './statements.js';
import { fromProduct, Pending, Term } from './terms.js';
import type { Trace } from './trace.js';

const CAUGHT = 'an error is caught';

/** Where the code that may fail began, in each of the trace's two lists. */
export interface Mark {
  assertions: number;
  checks: number;
}

export const markOf = ({ assertions, reached }: Trace): Mark => ({
  assertions: assertions.length,
  checks: reached.checks.length,
});

/** The checks since `mark`, and those that these promises began earlier. */
export function checksSince(trace: Trace, mark: Mark, promises?: Value): ReachedCheck[] {
  if (!(promises instanceof Arr || promises instanceof Pending)) return trace.reached.checks.slice(mark.checks);
  const held = (promises instanceof Arr ? promises.items : [promises]).filter((each) => each instanceof Pending);
  return [...new Set([...trace.reached.checks.slice(mark.checks), ...held.flatMap(({ checks }) => checks)])];
}

export function catchAll(checks: ReachedCheck[], catcher: Catcher): Catcher {
  for (const check of checks) check.catcher ??= catcher;
  return catcher;
}

/** The branch of a handler. One that ignores the error is a fallback, and expects no failure. */
export function catchBranch(node: Node, param: Node | null | undefined, { source }: Scope): Branch {
  const branch = branchOn('catch', fromProduct(`error at ${node.start}`), node, source);
  return { ...branch, isExcused: !param };
}

/** Runs what handles a failure of `checks`. The assertions since `mark` count only if it is sure to throw, or repeats them. */
export function handleFailure(
  trace: Trace,
  { mark, checks, calls, branch }: { mark: Mark; checks: ReachedCheck[]; calls: number; branch: Branch },
  run: (error: Term) => void,
): Catcher {
  const catcher: Catcher = { node: branch.node, source: branch.source, reason: 'a catch' };
  const [end, exits, writes] = [trace.assertions.length, trace.exits.length, trace.writes.length];
  const error = trace.isIndexing ? fromProduct(branch.condition) : new Term('error');
  trace.guarded(new Term(CAUGHT), () => run(error), branch);
  const exit = trace.exits
    .slice(exits)
    .find((each) => (each.isThrow ? each.guards === trace.guards.length + 1 : each.calls === calls));
  const claimOf = ({ subject, negated, matcher, expected }: Assertion): string =>
    [subject, negated, matcher, expected].join();
  const repeats = new Set(
    trace.assertions
      .slice(end)
      .filter(({ guard }) => guard.endsWith(CAUGHT))
      .map(claimOf),
  );
  const tried = trace.assertions.slice(mark.assertions, end);
  // A second try need not repeat the waits that led up to its assertions.
  const owed = tried.every(isWait) ? tried : tried.filter((each) => !isWait(each));
  const isRetry = owed.every((each) => repeats.has(claimOf(each)));
  if (exit?.isThrow) {
    branch.isExcused = true;
    return { ...catcher, isUsed: true };
  }
  if (!isRetry) trace.mute(mark.assertions, end);
  const needsVariable = ({ branches }: ReachedCheck): boolean =>
    branches.slice(branches.indexOf(branch)).some(({ condition }) => condition.startsWith('process.env'));
  catcher.isHandled = branch.checks.some((check) => canFail(check) && !check.catcher && !needsVariable(check));
  // What is kept in a property cannot be followed to its reader.
  for (const { binding } of trace.writes.slice(writes))
    if (binding) trace.reached.answers.set(binding, catcher);
    else catcher.isUsed = true;
  return catchAll(checks, catcher);
}

export function executeTry(trace: Trace, node: TryStatement, scope: Scope): CertainExit {
  const { block, handler, finalizer } = node;
  const [mark, writes, activation] = [markOf(trace), trace.writes.length, trace.stack.at(-1)];
  const results = activation?.results.length;
  const branch = handler ? catchBranch(handler, handler.param, scope) : undefined;
  const attempt = branch && opposite(branch, { kind: 'try', node, isExcused: false });
  const exit = trace.reached.within(attempt, () => execute(trace, block, scope));
  if (handler && branch && attempt) {
    const flags = trace.writes.slice(writes).filter(({ isFlag }) => isFlag);
    const failing = { mark, checks: checksSince(trace, mark), calls: trace.stack.length, branch };
    const catcher = handleFailure(trace, failing, (error) => {
      const inner = scope.child();
      bind(trace, handler.param ?? null, error, inner);
      execute(trace, handler.body, inner);
    });
    for (const { binding } of flags) if (binding) trace.reached.answers.set(binding, catcher);
    if (activation?.results.slice(results).some((result) => result !== undefined)) {
      activation.catcher = catcher;
      catcher.isUsed = !activation.isBody;
    }
    catcher.isRetried = !!trace.outsideLoop && (exit !== undefined || flags.length > 0);
    attempt.catcher = catcher;
  }
  const [end, exits, checks] = [trace.assertions.length, trace.exits.length, checksSince(trace, mark)];
  const last = execute(trace, finalizer, scope);
  // A `return` in `finally` drops the error.
  if (finalizer && trace.exits.slice(exits).some(({ isThrow, calls }) => !isThrow && calls === trace.stack.length)) {
    trace.mute(mark.assertions, end);
    catchAll(checks, { node: finalizer, source: scope.source, reason: 'a return in finally' });
  }
  return last ?? (handler ? undefined : exit);
}

export const isRejecter = (handler: Node): boolean =>
  nameOf(handler.type === 'MemberExpression' ? handler.property : handler) === 'reject';
