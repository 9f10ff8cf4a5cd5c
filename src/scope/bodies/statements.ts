import type { ForStatement, Node, TryStatement } from '@babel/types';
import { nameOf } from '../interpreter/language/syntax.js';
import { Closure } from '../interpreter/runtime/callables.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import type { Value } from '../interpreter/runtime/values.js';
import { evaluate, itemsOf, mayBeEmpty, negate } from './expressions.js';
import type { Assertion } from './facts.js';
import { unsettled } from './members.js';
import { bind } from './patterns.js';
import { print, Term, truth } from './terms.js';
import type { Trace } from './trace.js';

/** How a statement is certain to leave its block. */
type CertainExit = 'return' | 'break' | 'continue' | undefined;

const CAUGHT = 'an error is caught';
const MOST_PASSES = 500;

/** Runs what handles a failure of the assertions since `mark`. They count only if it is sure to throw, or repeats them. */
export function handleFailure(trace: Trace, mark: number, calls: number, run: () => void): void {
  const [end, exits] = [trace.assertions.length, trace.exits.length];
  trace.guarded(new Term(CAUGHT), run);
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
  const isRetry = trace.assertions.slice(mark, end).every((each) => repeats.has(claimOf(each)));
  if (!exit?.isThrow && !isRetry) trace.mute(mark, end);
}

function executeTry(trace: Trace, { block, handler, finalizer }: TryStatement, scope: Scope): CertainExit {
  const mark = trace.assertions.length;
  const exit = execute(trace, block, scope);
  if (handler) {
    const inner = scope.child();
    bind(trace, handler.param ?? null, new Term('error'), inner);
    handleFailure(trace, mark, trace.stack.length, () => execute(trace, handler.body, inner));
  }
  const [end, exits] = [trace.assertions.length, trace.exits.length];
  const last = execute(trace, finalizer, scope);
  // A `return` in `finally` drops the error.
  if (trace.exits.slice(exits).some(({ isThrow, calls }) => !isThrow && calls === trace.stack.length))
    trace.mute(mark, end);
  return last ?? (handler ? undefined : exit);
}

/** Runs a loop's body for each item, or once if only a run can tell how often. */
function loop(trace: Trace, target: Node | null, items: Value[] | Term, body: Node, scope: Scope): CertainExit {
  for (const item of items instanceof Term ? [items] : items) {
    const inner = scope.child();
    bind(trace, target?.type === 'VariableDeclaration' ? (target.declarations[0]?.id ?? null) : target, item, inner);
    const exit = execute(trace, body, inner);
    if (exit === 'return' && !(items instanceof Term)) return exit;
    if (exit === 'break' || trace.fuelLeft < 0) break;
  }
  return undefined;
}

/** The values of a plain counter, such as that of `for (let i = 0; i < 3; i++)`. */
function countsOf(trace: Trace, { init, test, update }: ForStatement, scope: Scope): Value[] | undefined {
  const [counter] = init?.type === 'VariableDeclaration' ? init.declarations : [];
  const isIncrement =
    update?.type === 'AssignmentExpression' && update.operator === '+=' && nameOf(update.right) === '1';
  const stride = update?.type === 'UpdateExpression' ? Number(`${update.operator[0]}1`) : Number(isIncrement);
  const start = counter?.init?.type === 'NumericLiteral' ? counter.init.value : undefined;
  if (!counter || start === undefined || stride === 0) return undefined;
  const counts: number[] = [];
  for (let count = start; counts.length < MOST_PASSES; count += stride) {
    const inner = scope.child();
    bind(trace, counter.id, count, inner);
    const goesOn = truth(test ? evaluate(trace, test, inner) : new Term('?'));
    if (!goesOn) return goesOn === false ? counts : undefined;
    counts.push(count);
  }
  return undefined;
}

function executeAll(trace: Trace, body: Node[], scope: Scope): CertainExit {
  for (const node of body)
    if (node.type === 'FunctionDeclaration')
      bind(trace, node.id ?? null, new Closure(node, scope, node.id?.name), scope);
  for (const node of body) {
    const exit = execute(trace, node, scope);
    if (exit) return exit;
  }
  return undefined;
}

export function execute(trace: Trace, node: Node | null | undefined, scope: Scope): CertainExit {
  trace.burn();
  switch (node?.type) {
    case 'BlockStatement':
      return executeAll(trace, node.body, scope.child());
    case 'ExpressionStatement':
      evaluate(trace, node.expression, scope);
      return undefined;
    case 'VariableDeclaration':
      for (const { id, init } of node.declarations) {
        const value = evaluate(trace, init, scope);
        bind(trace, id, init ? value : unsettled(value, nameOf(id)), scope);
      }
      return undefined;
    case 'IfStatement': {
      const test = evaluate(trace, node.test, scope);
      if (truth(test) !== undefined) return execute(trace, test ? node.consequent : node.alternate, scope);
      let throwing = 0;
      const branch = (condition: Value, body: Node | null | undefined): CertainExit => {
        const exits = trace.exits.length;
        const exit = trace.guarded(condition, () => execute(trace, body, scope));
        if (trace.exits.slice(exits).some(({ isThrow, guards }) => isThrow && guards === trace.guards.length + 1))
          throwing++;
        return exit;
      };
      const [yes, no] = [branch(test, node.consequent), branch(negate(test), node.alternate)];
      if (throwing === 2) trace.exit(true);
      return yes === no ? yes : undefined;
    }
    case 'SwitchStatement': {
      const subject = print(evaluate(trace, node.discriminant, scope));
      for (const { test, consequent } of node.cases)
        trace.guarded(new Term(`${subject} === ${print(evaluate(trace, test, scope))}`), () =>
          executeAll(trace, consequent, scope.child()),
        );
      return undefined;
    }
    case 'ForOfStatement':
    case 'ForInStatement': {
      const list = evaluate(trace, node.right, scope);
      const items = node.type === 'ForOfStatement' ? itemsOf(trace, list) : undefined;
      const passes = items ?? new Term(`${print(list)}[…]`);
      return trace.perhaps(mayBeEmpty(trace, list), () => loop(trace, node.left, passes, node.body, scope));
    }
    case 'ForStatement': {
      const counter = node.init?.type === 'VariableDeclaration' ? node.init : null;
      const counts = countsOf(trace, node, scope);
      return trace.perhaps(!counts && !!node.test, () =>
        loop(trace, counter, counts ?? new Term('index'), node.body, scope),
      );
    }
    case 'WhileStatement':
    case 'DoWhileStatement': {
      const holds = truth(evaluate(trace, node.test, scope));
      const starts = node.type === 'DoWhileStatement' || holds;
      return trace.perhaps(!starts, () => loop(trace, null, starts === false ? [] : new Term('?'), node.body, scope));
    }
    case 'TryStatement':
      return executeTry(trace, node, scope);
    case 'LabeledStatement':
      return execute(trace, node.body, scope) === 'return' ? 'return' : undefined;
    case 'ThrowStatement':
      trace.exit(true);
      return undefined;
    case 'BreakStatement':
      return 'break';
    case 'ContinueStatement':
      return 'continue';
    case 'ReturnStatement': {
      const activation = trace.stack.at(-1);
      activation?.results.push(evaluate(trace, node.argument, scope));
      trace.exit(false);
      if (activation && trace.guards.length > activation.guards) activation.mayHaveLeft = true;
      if (!activation?.isBody) return 'return';
      // The rest is still read, so that this is reported as a skip and not also as lost assertions.
      activation.returns.push({ cases: trace.cases(), progress: trace.progress });
      return undefined;
    }
    default:
      return undefined;
  }
}
