import { ClassValue, Closure, isCallable, Native, Registrar } from './callables.js';
import { call, construct } from './calls.js';
import { mayThrow, speculateRepeatedly } from './doubt.js';
import { forget } from './mutation.js';
import { contents } from './properties.js';
import type { DryRun } from './run.js';
import { explain, isFileData, Unknown } from './unknown.js';
import { Obj, Pattern, Promised, Proxied, type Value } from './values.js';

/** More than any callback declares, so that none of its parameters is taken to be undefined. */
const UNKNOWN_ARGUMENTS = 8;

/** Unknown code may call a function at any time, with anything, and use what it returns. */
function callFromOutside(run: DryRun, callee: Obj, receiver: Unknown): Value[] {
  if (run.escaped.has(callee)) return [];
  run.escaped.add(callee);
  const origin = receiver.origin?.kind === 'package' || isFileData(receiver) ? receiver.origin : undefined;
  const cause = new Unknown(receiver.reason, receiver.site, origin);
  const args = Array.from({ length: UNKNOWN_ARGUMENTS }, () => cause);
  let result: Value;
  speculateRepeatedly(run, cause, () => {
    result = callee instanceof ClassValue ? construct(run, callee, args) : call(run, callee, args, cause);
  });
  return [result];
}

/** Accounts for everything that unknown code could do with these values. */
export function handOver(run: DryRun, values: readonly Value[], receiver: Unknown): void {
  const { site } = run;
  const seen = new Set<Obj>();
  const pending = [values];
  for (const batch of pending) {
    run.spend(batch.length);
    for (const value of batch) {
      if (value instanceof Unknown) pending.push(value.options);
      if (!(value instanceof Obj) || value instanceof Pattern || seen.has(value)) continue;
      seen.add(value);
      if (value instanceof Registrar)
        run.registry.flag(site, `\`test\` is handed to code that is not known: ${explain(receiver)}`, receiver);
      else if (value instanceof Proxied) pending.push([value.target, value.handler]);
      else if (value instanceof Promised) pending.push([value.value]);
      else if (value instanceof Closure || value instanceof ClassValue)
        pending.push(callFromOutside(run, value, receiver));
      else if (value instanceof Native) pending.push(contents(run, value), boundValues.get(value) ?? []);
      else if (value !== run.globals && value !== run.loader.process) {
        pending.push([...contents(run, value)]);
        forget(run, value, receiver);
      }
    }
  }
  run.site = site;
}

const CONVERSIONS = ['toString', 'valueOf', 'toJSON'];

/** A built-in was not run on these inputs. It might have thrown, and called the callbacks and conversions among them. */
export function skipBuiltIn(run: DryRun, inputs: Value[], cause: Unknown): void {
  const conversions = inputs.flatMap((input) =>
    input instanceof Obj ? CONVERSIONS.map((key) => input.props.get(key)) : [],
  );
  const callbacks = [...inputs, ...conversions].filter((value) => value instanceof Closure);
  if (callbacks.length > 0) handOver(run, callbacks, cause);
  mayThrow(run, cause);
}

/** What each function made by `bind` holds. */
export const boundValues = new WeakMap<Native, Value[]>();

function looksLikeRegistration([title, ...rest]: Value[]): boolean {
  return (typeof title === 'string' || title instanceof Unknown) && rest.length <= 2 && isCallable(rest.at(-1));
}

/** Calls code that is not interpreted. It is taken to register nothing itself. */
export function callUnknown(run: DryRun, callee: Unknown, args: Value[], self?: Value): Unknown {
  const kind = callee.origin?.kind;
  const isParser = kind === 'package' && run.loader.data.isParsing(args);
  if (isParser) run.loader.data.purity?.noteParsing(args);
  if (kind === 'runner') run.registry.usesAnotherRunner = true;
  if (kind === 'missing' || kind === 'package') run.registry.noteImportedCall(callee, looksLikeRegistration(args));
  if (kind === undefined && looksLikeRegistration(args)) run.registry.noteLookalike(callee);
  if (kind === 'harmless' || kind === 'assert') {
    const callbacks = args.filter((arg) => arg instanceof Closure);
    handOver(run, callbacks, callee);
  } else if (kind !== 'runner') {
    // A function reached through a module or through `test` is no method of it.
    const isReceiver = self instanceof Obj && !self.isNamespace && !(self instanceof Registrar);
    handOver(run, isReceiver ? [self, ...args] : args, callee);
  }
  mayThrow(run, callee);
  if (isParser) return new Unknown(`file data that ${callee.reason} parses`, run.site, { kind: 'data' });
  return new Unknown(callee.reason, callee.site ?? run.site, kind === 'harmless' ? undefined : callee.origin);
}
