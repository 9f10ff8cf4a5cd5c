import type { Identifier, Node } from '@babel/types';
import { Registrar } from '../runtime/callables.js';
import { current } from '../runtime/current.js';
import { refuse, setProperty, weaken } from '../runtime/mutation.js';
import type { DryRun } from '../runtime/run.js';
import type { Binding, Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Accessor, Arr, type Value } from '../runtime/values.js';

const RUNNER_GLOBALS = /^([xf]?(describe|it|test)|suite|context|(before|after)(All|Each)?|jest|vi|cy|Cypress)$/;

export function readVariable(run: DryRun, name: string, node: Node, scope: Scope): Value {
  const binding = scope.find(name);
  if (binding?.imported) return binding.imported();
  if (binding) run.noteRead(binding);
  if (binding?.ready) return binding.value;
  const site = { node, source: scope.source };
  if (binding) return new Unknown(`\`${name}\` before its declaration`, site);
  if (name === 'arguments' && scope.frame.args) return new Arr([...scope.frame.args]);
  const global = run.globals.props.get(name);
  if (run.globals.props.has(name) && !(global instanceof Accessor)) return global;
  return new Unknown(`\`${name}\``, site, RUNNER_GLOBALS.test(name) ? { kind: 'runner' } : undefined);
}

/** Gives a `let`, `const`, class or parameter its first value. */
export function initialize(name: string, value: Value, scope: Scope): Binding {
  const binding = scope.bindings.get(name) ?? scope.declare(name, value);
  binding.value = value;
  binding.ready = true;
  binding.createdAt = current.moment;
  return binding;
}

export function writeVariable(run: DryRun, name: string, value: Value, scope: Scope): undefined {
  const binding = scope.find(name);
  if (!binding) return setProperty(run, run.globals, name, value);
  if (!binding.ready) refuse(run);
  if (binding.isConstant) throw run.error(`it assigns to the constant \`${name}\``);
  const doubt = run.changing(binding);
  binding.value = doubt ? weaken(run, doubt, binding.createdAt, binding.value, value) : value;
}

const candidates = (value: Value): readonly Value[] => (value instanceof Unknown ? value.options : [value]);
const isRegistrar = (value: Value): boolean => value instanceof Registrar;

/**
 * As `writeVariable`, for an assignment. What replaces `test` could register anything under the expected titles,
 * unless it is one of Playwright's own functions too.
 */
export function assignVariable(run: DryRun, node: Identifier, value: Value, scope: Scope): void {
  const old = scope.find(node.name)?.value;
  const isGenuine = (!(value instanceof Unknown) || value.exhaustive) && candidates(value).every(isRegistrar);
  const replacesTest = candidates(old).some(isRegistrar) && !isGenuine && !scope.source.packageFolder;
  const next = replacesTest
    ? new Unknown(`the reassigned binding \`${node.name}\``, { node, source: scope.source }).derived([old, value])
    : value;
  writeVariable(run, node.name, next, scope);
}
