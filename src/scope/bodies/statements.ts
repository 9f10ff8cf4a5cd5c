import type { ForStatement, IfStatement, Node, VariableDeclaration } from '@babel/types';
import { boundNames, nameOf } from '../interpreter/language/syntax.js';
import { Closure } from '../interpreter/runtime/callables.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import type { Value } from '../interpreter/runtime/values.js';
import { recordWait } from './assertions.js';
import { branchOn, opposite } from './branches.js';
import { executeTry } from './catches.js';
import { evaluate, itemsOf, mayBeEmpty, negate } from './expressions.js';
import { drop, isFixed } from './flaws.js';
import { unsettled } from './members.js';
import { bind } from './patterns.js';
import { textOf } from './spelling.js';
import { Basis, basisOf, fromProduct, print, Term, traitsOf, truth } from './terms.js';
import type { Trace } from './trace.js';

/** How a statement is certain to leave its block. */
export type CertainExit = 'return' | 'break' | 'continue' | undefined;

const MOST_PASSES = 500;

/** Runs what `break` leaves. */
function breakable<T>(trace: Trace, action: () => T): T {
  const { outsideLoop, reached, pass } = trace;
  const outer = reached.open;
  trace.outsideLoop = outer;
  trace.pass = { ...pass, guards: trace.guards.length };
  const result = action();
  trace.pass = pass;
  trace.outsideLoop = outsideLoop;
  reached.open = reached.open.filter((branch) => branch.until !== 'loop' || outer.includes(branch));
  return result;
}

/** Runs a loop's body for each item, or once if only a run can tell how often. */
function loop(trace: Trace, target: Node | null, items: Value[] | Term, body: Node, scope: Scope): CertainExit {
  for (const item of items instanceof Term ? [items] : items) {
    const inner = scope.child();
    bind(trace, target?.type === 'VariableDeclaration' ? (target.declarations[0]?.id ?? null) : target, item, inner);
    const exit = breakable(trace, () => execute(trace, body, inner));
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

function declare(trace: Trace, { kind, declarations }: VariableDeclaration, scope: Scope): void {
  for (const { id, init } of declarations) {
    const start = trace.assertions.length;
    const value = evaluate(trace, init, scope);
    bind(trace, id, init ? value : unsettled(trace, value, nameOf(id)), scope);
    const binding = id.type === 'Identifier' && scope.find(id.name);
    if (!binding) continue;
    if (kind === 'const' && init?.type === 'CallExpression') trace.results.set(binding, trace.lastCall);
    const isPromise = init?.type === 'CallExpression' && trace.assertions.slice(start).some(({ isAsync }) => isAsync);
    if (isPromise) trace.promised.set(binding, trace.assertions.splice(start));
    binding.isConstant = kind === 'const';
    if (binding.isConstant && init?.type !== 'ArrayExpression' && isFixed(trace, init, scope)) trace.fixed.add(binding);
    const { catcher } = traitsOf(value);
    if (!catcher) continue;
    catcher.isUsed = false;
    trace.reached.answers.set(binding, catcher);
  }
}

/** It only asks whether a helper was given an argument. */
function isArgument({ stack }: Trace, test: Node): boolean {
  const { node, isBody } = stack.at(-1) ?? {};
  const name = nameOf(
    test.type === 'UnaryExpression' ? test.argument : test.type === 'BinaryExpression' ? test.left : test,
  );
  const isPresence = test.type !== 'BinaryExpression' || nameOf(test.right) === 'undefined';
  return (
    isPresence && !isBody && !!node && 'params' in node && (node.params as Node[]).flatMap(boundNames).includes(name)
  );
}

function executeIf(trace: Trace, node: IfStatement, scope: Scope): CertainExit {
  const known = evaluate(trace, node.test, scope);
  const last = node.consequent.type === 'BlockStatement' ? node.consequent.body.at(-1) : node.consequent;
  // A throw in the body is a check even where the source shows that it passes, and `if (false)` is a guard.
  const isKept = node.test.type === 'BooleanLiteral' || (last?.type === 'ThrowStatement' && trace.stack.at(-1)?.isBody);
  if (last?.type === 'ThrowStatement' && (isKept || (basisOf(known) !== Basis.variable && known instanceof Term)))
    recordWait(trace, known instanceof Term ? print(known) : textOf(node.test, scope.source), 'throw', []);
  const test = trace.isIndexing && isKept && !known ? fromProduct(`line ${node.loc?.start.line}`) : known;
  if (truth(test) !== undefined) return execute(trace, test ? node.consequent : node.alternate, scope);
  let throwing = 0;
  const then = branchOn('condition', test, node.test, scope.source);
  then.isExcused ||= isArgument(trace, node.test);
  const follow = (condition: Value, body: Node | null | undefined, branch = then): CertainExit => {
    const exits = trace.exits.length;
    const exit = trace.guarded(condition, () => execute(trace, body, scope), branch);
    if (trace.exits.slice(exits).some(({ isThrow, guards }) => isThrow && guards === trace.guards.length + 1))
      throwing++;
    return exit;
  };
  const [yes, no] = [follow(test, node.consequent), follow(negate(test), node.alternate, opposite(then))];
  if (throwing === 2) trace.exit(true);
  return yes === no ? yes : undefined;
}

export function execute(trace: Trace, node: Node | null | undefined, scope: Scope): CertainExit {
  const { source } = scope;
  trace.burn();
  switch (node?.type) {
    case 'BlockStatement':
      return executeAll(trace, node.body, scope.child());
    case 'ExpressionStatement': {
      const { expression } = node;
      const start = trace.assertions.length;
      drop(trace, evaluate(trace, expression, scope), { node: expression, source });
      const isOver = expression.type === 'AwaitExpression' || expression === trace.lastImmediate;
      trace.mayBeFlawed ||= !isOver && trace.assertions.length > start;
      return undefined;
    }
    case 'VariableDeclaration':
      declare(trace, node, scope);
      return undefined;
    case 'IfStatement':
      return executeIf(trace, node, scope);
    case 'SwitchStatement': {
      const subject = evaluate(trace, node.discriminant, scope);
      for (const { test, consequent } of node.cases) {
        const text = `${print(subject)} === ${print(evaluate(trace, test, scope))}`;
        const condition = new Term(text, { basis: basisOf(subject) });
        const branch = branchOn('condition', condition, node.discriminant, source);
        breakable(trace, () => trace.guarded(condition, () => executeAll(trace, consequent, scope.child()), branch));
      }
      return undefined;
    }
    case 'ForOfStatement':
    case 'ForInStatement': {
      const list = evaluate(trace, node.right, scope);
      const items = node.type === 'ForOfStatement' ? itemsOf(trace, list) : undefined;
      const passes = items ?? new Term(`${print(list)}[…]`, { basis: basisOf(list) });
      const branch = branchOn('loop', list, node, source);
      return trace.perhaps(mayBeEmpty(trace, list), () => loop(trace, node.left, passes, node.body, scope), branch);
    }
    case 'ForStatement': {
      const counter = node.init?.type === 'VariableDeclaration' ? node.init : null;
      const counts = countsOf(trace, node, scope);
      // Each pass reaches the same checks, unless it picks from a list by its number.
      const isRepeat =
        trace.isIndexing && counts?.length && !source.text.slice(node.start ?? 0, node.end ?? 0).includes(']');
      const passes = counts && !isRepeat ? counts : new Term('index');
      const bound = trace.isIndexing && !counts && node.test?.type === 'BinaryExpression' ? node.test : undefined;
      const branch = branchOn('loop', evaluate(trace, bound?.right, scope), node, source);
      const run = (): CertainExit => loop(trace, counter, passes, node.body, scope);
      return trace.perhaps(!counts && !!node.test, run, branch);
    }
    case 'WhileStatement':
    case 'DoWhileStatement': {
      const test = evaluate(trace, node.test, scope);
      const holds = truth(test);
      const starts = node.type === 'DoWhileStatement' || holds;
      const run = (): CertainExit => loop(trace, null, starts === false ? [] : new Term('?'), node.body, scope);
      // Unless it goes through a list, it works until nothing is left to do, which may be at once.
      const list = /^[^<]+\.length( > 0)?$/.test(print(test)) ? test : undefined;
      return trace.perhaps(!starts, run, branchOn('loop', list, node, source));
    }
    case 'TryStatement':
      return executeTry(trace, node, scope);
    case 'LabeledStatement':
      return execute(trace, node.body, scope) === 'return' ? 'return' : undefined;
    case 'ThrowStatement':
      if (trace.reached.open.length > 0 && !trace.reached.inHook)
        trace.reached.add({ site: { node, source, name: node }, form: 'throw' });
      trace.exit(true);
      return undefined;
    case 'BreakStatement':
    case 'ContinueStatement':
      trace.pass.mayHaveJumped ||= trace.guards.length > trace.pass.guards;
      trace.reached.jump({ node, source }, 'loop', trace.outsideLoop ?? []);
      return node.type === 'BreakStatement' ? 'break' : 'continue';
    case 'ReturnStatement': {
      const activation = trace.stack.at(-1);
      activation?.results.push(evaluate(trace, node.argument, scope));
      trace.exit(false);
      if (activation && trace.guards.length > activation.guards) activation.mayHaveLeft = true;
      trace.reached.jump({ node, source }, 'function', activation?.branches ?? []);
      if (!activation?.isBody) return 'return';
      if (trace.isIndexing) {
        if (!activation.statements?.includes(node)) return 'return';
        trace.reached.enter({ ...branchOn('exit', fromProduct('return'), node, source), until: 'function' });
      }
      // The rest is still read, so that this is reported as a skip and not also as lost assertions.
      activation.returns.push({ cases: trace.cases(), progress: trace.progress });
      return undefined;
    }
    default:
      return undefined;
  }
}
