import type { ForXStatement, Loop } from '@babel/types';
import { type Exit, raiseDoubt, speculateRepeatedly } from '../runtime/doubt.js';
import { listOf, openIfStale } from '../runtime/iteration.js';
import { truthOf } from '../runtime/operators.js';
import { anyMember, charactersOf, hasProperty, openness, ownKeys } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, Obj, type Value } from '../runtime/values.js';
import { evaluate } from './expressions.js';
import { suspend } from './functions.js';
import { bind, modeOf } from './patterns.js';
import { breakable, type Completion, execute, jumpTarget } from './statements.js';

/** A pass takes several times as long as a plain step. */
const PASS_STEPS = 6;

type Body = (scope: Scope) => Completion;

/** The remaining passes of a loop whose length is unknown. */
function repeatUnknown(run: DryRun, cause: Unknown, pass: () => Completion): undefined {
  speculateRepeatedly(run, cause, () => {
    const exit = pass();
    if (exit) raiseDoubt(run, cause, exit);
  });
}

function enumerate(run: DryRun, value: Value): Arr {
  if (value instanceof Unknown) return new Arr([], value.derived());
  const object = typeof value === 'string' ? charactersOf(run, value) : value;
  const keys = new Set<string>();
  let open: Unknown | undefined;
  for (let holder = object instanceof Obj ? object : null; holder; holder = holder.proto) {
    const own = ownKeys(holder);
    run.spend(1 + own.length);
    for (const key of own) keys.add(key);
    open ??= openness(holder);
  }
  return new Arr([...keys], open);
}

function executeForEach(run: DryRun, node: ForXStatement, outer: Scope, body: Body): Completion {
  const subject = evaluate(run, node.right, outer);
  const list = node.type === 'ForInStatement' ? enumerate(run, subject) : listOf(run, subject);
  if (node.type === 'ForOfStatement' && node.await) suspend(run, node, outer);
  const pass = (item: Value): Completion => {
    const scope = outer.child();
    const { left } = node;
    if (left.type !== 'VariableDeclaration') bind(run, left, item, scope, 'assign');
    else for (const { id } of left.declarations) bind(run, id, item, scope, modeOf(left.kind));
    return body(scope);
  };
  for (let index = 0; ; index++) {
    openIfStale(run, list);
    const { open } = list;
    if (open) return repeatUnknown(run, open, () => pass(anyMember(run, list, open)));
    if (index >= list.items.length) return undefined;
    const item = list.items[index];
    // A key that an earlier pass deleted is not visited.
    const isThere = node.type !== 'ForInStatement' || hasProperty(subject, item as string, true);
    if (isThere instanceof Unknown) return repeatUnknown(run, isThere, () => pass(anyMember(run, list, isThere)));
    const exit = isThere ? pass(item) : undefined;
    if (exit) return exit;
  }
}

/** Each pass has its own copy of the loop's variables, which closures keep. */
function nextScope(scope: Scope, outer: Scope): Scope {
  const next = outer.child();
  for (const [name, { value, createdAt }] of scope.bindings) next.declare(name, value).createdAt = createdAt;
  return next;
}

function executeWhile(run: DryRun, node: Exclude<Loop, ForXStatement>, outer: Scope, body: Body): Completion {
  let scope = outer.child();
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  if (init?.type === 'VariableDeclaration') execute(run, init, scope);
  else if (init) evaluate(run, init, scope);
  const goesOn = (): boolean | Unknown => !node.test || truthOf(evaluate(run, node.test, scope));
  const pass = (): Completion => {
    const exit = body(scope);
    if (exit) return exit;
    scope = nextScope(scope, outer);
    return update ? void evaluate(run, update, scope) : undefined;
  };
  const mark = run.clock;
  for (let truth = node.type === 'DoWhileStatement' || goesOn(); truth; truth = goesOn()) {
    // After a pass that may have left the loop, even `while (true)` has an unknown length.
    const mayHaveLeft = (run.doubts.at(-1)?.order ?? 0) > mark ? run.doubt : undefined;
    const cause = truth instanceof Unknown ? truth : mayHaveLeft;
    if (cause) return repeatUnknown(run, cause, () => pass() ?? void goesOn());
    const exit = pass();
    if (exit) return exit;
  }
  return undefined;
}

export function executeLoop(run: DryRun, node: Loop, outer: Scope, labels: string[]): Completion {
  const continues = ({ type, label }: Exit): boolean => type === 'continue' && (!label || labels.includes(label));
  const body: Body = (scope) => {
    run.spend(PASS_STEPS);
    return jumpTarget(run, continues, () => execute(run, node.body, scope));
  };
  run.loopDepth++;
  try {
    return breakable(run, undefined, () =>
      'right' in node ? executeForEach(run, node, outer, body) : executeWhile(run, node, outer, body),
    );
  } finally {
    run.loopDepth--;
  }
}
