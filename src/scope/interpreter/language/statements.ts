import type { Node, Statement, SwitchStatement, TryStatement, VariableDeclaration } from '@babel/types';
import { attempt, catching, type Exit, landing, raiseDoubt, speculate, THREW } from '../runtime/doubt.js';
import { binary, truthOf } from '../runtime/operators.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Thrown, type Value } from '../runtime/values.js';
import { evaluateClass } from './classes.js';
import { evaluate } from './expressions.js';
import { hoistBlock, hoistVars } from './hoisting.js';
import { executeLoop } from './loops.js';
import { bind, modeOf } from './patterns.js';
import { nameGivenBy } from './syntax.js';
import { executeTypeScript } from './typescript.js';
import { initialize } from './variables.js';

/** How a statement certainly ended, if not by reaching its end. */
export type Completion = Exit | undefined;

export function executeAll(run: DryRun, body: Statement[], scope: Scope): Completion {
  for (const statement of body) {
    const exit = execute(run, statement, scope);
    if (exit) return exit;
  }
  return undefined;
}

function executeBlock(run: DryRun, body: Statement[], scope: Scope): Completion {
  hoistBlock(run, body, scope);
  return executeAll(run, body, scope);
}

/** Runs a block that also holds its own `var`s, as a function's does. */
export function executeBody(run: DryRun, body: Statement[], scope: Scope): Completion {
  hoistVars(body, scope);
  return executeBlock(run, body, scope);
}

/** Runs branches of which exactly one is really taken. */
function branch(run: DryRun, cause: Unknown, branches: (() => Completion)[]): Completion {
  const ends = branches.map((action) => speculate(run, cause, action));
  const exits = ends.filter((end) => end !== THREW && end !== undefined);
  const certain = ends.includes(undefined) ? undefined : exits.pop();
  for (const exit of exits) raiseDoubt(run, cause, exit);
  return certain;
}

/** Runs a construct that `break` can leave. */
export function breakable(run: DryRun, label: string | undefined, action: () => Completion): Completion {
  const leaves = (exit: Exit): boolean => exit.type === 'break' && exit.label === label;
  return jumpTarget(run, leaves, action);
}

/** Absorbs the jumps that land here. Another jump is certain only if none of those may have come first. */
export function jumpTarget(run: DryRun, landsHere: (exit: Exit) => boolean, action: () => Completion): Completion {
  const { result, settled } = landing(run, landsHere, action);
  if (result === THREW || !result || landsHere(result)) return undefined;
  if (!settled[0]) return result;
  raiseDoubt(run, settled[0].cause, result);
  return undefined;
}

function executeSwitch(run: DryRun, { discriminant, cases }: SwitchStatement, outer: Scope): Completion {
  const value = evaluate(run, discriminant, outer);
  const statementsFrom = (index: number): Statement[] => cases.slice(index).flatMap(({ consequent }) => consequent);
  const from = (index: number) => (): Completion => {
    const scope = outer.child();
    hoistBlock(run, statementsFrom(0), scope);
    return breakable(run, undefined, () => executeAll(run, index < 0 ? [] : statementsFrom(index), scope));
  };
  const candidates: number[] = [];
  let cause: Unknown | undefined;
  const match = cases.findIndex(({ test }, index) => {
    const equal = test ? binary(run, '===', value, evaluate(run, test, outer)) : false;
    if (!(equal instanceof Unknown)) return equal;
    cause ??= equal;
    candidates.push(index);
    return false;
  });
  const last = match < 0 ? cases.findIndex(({ test }) => !test) : match;
  return cause ? branch(run, cause, [...candidates, last].map(from)) : from(last)();
}

function executeCatch(run: DryRun, { block, handler }: TryStatement, scope: Scope): Completion {
  if (!handler) return execute(run, block, scope);
  const recover = (error: Value): Completion => {
    const inner = scope.child();
    if (handler.param) bind(run, handler.param, error, inner, 'let');
    return execute(run, handler.body, inner);
  };
  const { result, mayHaveThrown } = catching(run, () => execute(run, block, scope));
  if (result instanceof Thrown) return recover(mayHaveThrown?.derived([result.value]) ?? result.value);
  if (!mayHaveThrown) return result;
  return branch(run, mayHaveThrown, [() => recover(mayHaveThrown.derived()), () => result]);
}

function executeTry(run: DryRun, node: TryStatement, scope: Scope): Completion {
  const result = attempt(() => executeCatch(run, node, scope));
  const exit = node.finalizer ? execute(run, node.finalizer, scope) : undefined;
  if (exit) return exit;
  if (result instanceof Thrown) throw result;
  return result;
}

function declareVariables(run: DryRun, { declarations, kind, declare }: VariableDeclaration, scope: Scope): void {
  if (declare) return;
  for (const { id, init } of declarations) {
    if (!init && kind === 'var') continue;
    const value = init ? evaluate(run, init, scope, nameGivenBy(id)) : undefined;
    bind(run, id, value, scope, modeOf(kind));
  }
}

/** `labels` are those written directly before the statement. */
export function execute(run: DryRun, node: Node, scope: Scope, labels: string[] = []): Completion {
  run.spend();
  run.site = { node, source: scope.source };
  switch (node.type) {
    case 'ExpressionStatement': {
      const { purity } = run.loader.data;
      if (purity) return void purity.aside(evaluate.bind(undefined, run, node.expression, scope));
      return void evaluate(run, node.expression, scope);
    }
    case 'VariableDeclaration':
      return void declareVariables(run, node, scope);
    case 'ClassDeclaration':
      return node.declare
        ? undefined
        : void initialize(node.id?.name ?? 'default', evaluateClass(run, node, scope), scope);
    case 'BlockStatement':
      return executeBlock(run, node.body, scope.child());
    case 'IfStatement': {
      const truth = truthOf(evaluate(run, node.test, scope));
      const take = (body?: Statement | null) => (): Completion => (body ? execute(run, body, scope) : undefined);
      if (truth instanceof Unknown) return branch(run, truth, [take(node.consequent), take(node.alternate)]);
      return take(truth ? node.consequent : node.alternate)();
    }
    case 'SwitchStatement':
      return executeSwitch(run, node, scope);
    case 'TryStatement':
      return executeTry(run, node, scope);
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return executeLoop(run, node, scope, labels);
    case 'LabeledStatement':
      return breakable(run, node.label.name, () => execute(run, node.body, scope, [...labels, node.label.name]));
    case 'ReturnStatement':
      return { type: 'return', value: node.argument ? evaluate(run, node.argument, scope) : undefined };
    case 'BreakStatement':
      return { type: 'break', label: node.label?.name };
    case 'ContinueStatement':
      return { type: 'continue', label: node.label?.name };
    case 'ThrowStatement':
      throw new Thrown(evaluate(run, node.argument, scope), { node, source: scope.source });
    case 'ExportNamedDeclaration':
      return node.declaration ? execute(run, node.declaration, scope) : undefined;
    case 'ExportDefaultDeclaration':
      if (/Declaration$|^TSDeclare/.test(node.declaration.type)) return execute(run, node.declaration, scope);
      return void initialize('default', evaluate(run, node.declaration, scope, 'default'), scope);
    case 'WithStatement':
      return void run.registry.flag(run.site, 'a `with` statement hides what its names mean');
    default:
      return void executeTypeScript(run, node, scope);
  }
}
