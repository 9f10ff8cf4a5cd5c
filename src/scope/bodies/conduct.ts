// The index of checks in full detail, with the calls that lead up to them, for judging how tests are written.
import type { Check } from '../../model/checks.js';
import type { Position } from '../../model/evidence.js';
import type { Declaration } from '../interpreter/playwright/declaration.js';
import { startOf } from '../interpreter/playwright/position.js';
import { Rationing } from '../interpreter/rationing.js';
import type { LoadedSpec } from '../interpreter/reading.js';
import { Closure } from '../interpreter/runtime/callables.js';
import type { Binding } from '../interpreter/runtime/scope.js';
import type { Value } from '../interpreter/runtime/values.js';
import { checksOf, traceEach } from './index.js';
import type { ReachedCheck } from './reached.js';
import { fromProduct, print } from './terms.js';

export interface MadeCall extends Position {
  /** The method's or function's name. */
  key: string;
  holder: string;
  args: Value[];
  /** These two are spelled as a check's subject is. */
  callee: string;
  firstArgument: string;
  /** The file of the function that is called, if it is the project's own. */
  definedIn?: string;
  inHook: boolean;
  inHandler: boolean;
}

export interface Conduct {
  test: Declaration;
  checks: (Check & Pick<ReachedCheck, 'subject' | 'claim' | 'isVacuous' | 'branches'>)[];
  calls: MadeCall[];
  isPartial: boolean;
}

/**
 * What each test does, through its helpers, hooks and fixtures. Paths are absolute.
 * The `shared` variables, by name, may hold anything when a test starts.
 */
export function conductOf(spec: LoadedSpec, shared: Map<Binding, string>): Conduct[] {
  const followed = traceEach(spec, new Rationing(), true, (trace, test): Conduct => {
    const calls: MadeCall[] = [];
    for (const [binding, name] of shared) trace.variables.set(binding, fromProduct(name));
    trace.onCall = ({ key, callee, holder, args, site }) => {
      const { inHook, open } = trace.reached;
      const inHandler = open.some(({ kind }) => kind === 'handler');
      const definedIn = callee instanceof Closure ? callee.scope.source.file : undefined;
      const at = startOf({ node: site.name, source: site.source });
      calls.push({
        ...at,
        key,
        holder: print(holder),
        args,
        callee: print(callee),
        firstArgument: print(args[0]),
        definedIn,
        inHook,
        inHandler,
      });
    };
    const { checks, isPartial } = checksOf(trace, test);
    const detailed = checks.map((check, index) => {
      const { subject, claim, isVacuous, branches = [] } = trace.reached.checks[index] ?? {};
      return { ...check, subject, claim, isVacuous, branches };
    });
    return { test, checks: detailed, calls, isPartial };
  });
  return [...spec.tests.keys()].map(
    (test, index) => followed[index] ?? { test, checks: [], calls: [], isPartial: true },
  );
}
