import type { Node } from '@babel/types';
import type { Check } from '../../model/checks.js';
import { memoize } from '../../model/collections.js';
import { createInterpreter } from '../interpreter/index.js';
import { walk } from '../interpreter/language/syntax.js';
import { describeFailure } from '../interpreter/load.js';
import type { Condition, Declaration } from '../interpreter/playwright/declaration.js';
import { lineageOf } from '../interpreter/playwright/leaves.js';
import { Rationing } from '../interpreter/rationing.js';
import type { Interpreter, InterpreterOptions, LoadedSpec } from '../interpreter/reading.js';
import { Budget } from '../interpreter/runtime/budget.js';
import { Closure } from '../interpreter/runtime/callables.js';
import type { Value } from '../interpreter/runtime/values.js';
import { type PackedCheck, packCheck } from '../packed-checks.js';
import { hashText } from '../sources.js';
import { callFunction } from './calls.js';
import { evaluate } from './expressions.js';
import { type Assertion, type BodyFacts, isWait } from './facts.js';
import { setUpFixtures, testInfo } from './fixtures.js';
import { drop } from './flaws.js';
import { named } from './members.js';
import { bind } from './patterns.js';
import { spell, spellOnce } from './spelling.js';
import { settle, Term } from './terms.js';
import { Trace } from './trace.js';

/** In steps of a trace. docs/reference/limits.md lists them. */
const FUEL = { test: 1_000_000, spec: 30_000_000, least: 5000 };

function applyCondition(trace: Trace, { word, site, doubt }: Condition, fixtures: Value): void {
  const [node] = site && 'arguments' in site.node ? site.node.arguments : [];
  const given = node && site?.scope ? evaluate(trace, node, site.scope) : true;
  const condition = given instanceof Closure ? callFunction(trace, given, [fixtures, testInfo]) : given;
  trace.guarded(doubt ? new Term(doubt.reason) : true, () => trace.skip(word, condition));
}

/** Which of a helper's skips are reached may differ from test to test. */
function hashCode(node: Node, skipCalls: Set<Node>): string {
  return skipCalls.size > 0 ? hashText(spell(node, skipCalls)) : spellOnce(node);
}

/** A step's callback, or any other function written inside the body, is part of the body. */
function functionsOutside(body: Node | undefined, functions: Set<Node>): Set<Node> {
  const outside = new Set(functions);
  if (body)
    walk(body, (node) => {
      outside.delete(node);
      return outside.size > 0;
    });
  return outside;
}

/** Runs a test with its hooks and fixtures. `aroundBody` is given the means to run the body. */
function runTest(trace: Trace, test: Declaration, aroundBody: (runBody: () => void) => void): Value {
  const lineage = lineageOf(test);
  const fixtures = setUpFixtures(trace, test.fixtures);
  const runHooks = (name: string): void => {
    for (const hook of lineage.flatMap(({ hooks }) => hooks))
      if (hook.name === name && hook.body instanceof Closure) callFunction(trace, hook.body, [fixtures, testInfo]);
  };
  const body = named(trace, test.body, 'the body');
  for (const condition of lineage.flatMap(({ conditions }) => conditions)) applyCondition(trace, condition, fixtures);
  runHooks('beforeAll');
  runHooks('beforeEach');
  // Sets the body's own fixtures up now, so that what they do is not taken for the body's.
  if (body instanceof Closure) bind(trace, body.node.params[0] ?? null, fixtures, body.scope.child());
  aroundBody(() => {
    if (!(body instanceof Closure)) return;
    const result = callFunction(trace, body, [fixtures, testInfo], undefined, true);
    drop(trace, settle(result), { node: body.node.body, source: body.scope.source });
  });
  runHooks('afterEach');
  runHooks('afterAll');
  return body;
}

export function checksOf(trace: Trace, test: Declaration): { checks: Check[]; isPartial: boolean } {
  const body = runTest(trace, test, (runBody) => {
    trace.reached.inHook = false;
    runBody();
    trace.reached.inHook = true;
  });
  return { checks: trace.reached.list(), isPartial: trace.isPartial || !(body instanceof Closure) };
}

function follow(trace: Trace, test: Declaration): Omit<BodyFacts, 'checks'> {
  const { assertions: around, functions: functionsAround, steps: stepsAround } = trace;
  const [traced, steps, functions]: [Assertion[], string[], Set<Node>] = [[], [], new Set()];
  let isPartial = false;
  const body = runTest(trace, test, (runBody) => {
    Object.assign(trace, { assertions: traced, steps, functions });
    runBody();
    isPartial = trace.isPartial;
    Object.assign(trace, { assertions: around, steps: stepsAround, functions: functionsAround });
  });

  const hashAll = (nodes: Iterable<Node>): string[] => [...nodes].map((node) => hashCode(node, trace.skipCalls));
  const assertions = traced.filter((each) => !isWait(each));
  const values = assertions.map(({ subject, expected }) => [subject, expected]);
  const own = body instanceof Closure ? [body.node] : [];
  return {
    assertions,
    muted: trace.muted,
    assertionsAround: around.filter((each) => !isWait(each)),
    waits: [...traced, ...around].filter(isWait),
    mayBeFlawed: trace.mayBeFlawed || trace.isPartial,
    sources: trace.sources,
    steps,
    stepsAround,
    skips: trace.skips,
    fingerprint: hashText(JSON.stringify([hashAll(functions), values, steps])),
    fingerprintOfBody: hashAll(own).join(),
    fingerprintOfHelpers: hashText(hashAll(functionsOutside(own[0], functions)).join()),
    fingerprintAround: hashText(hashAll(functionsAround).join()),
    isPartial: isPartial || !(body instanceof Closure),
  };
}

/** Of a test that could not be followed to its end, only the code is known. */
function unfollowed({ body }: Declaration): Omit<BodyFacts, 'checks'> {
  const fingerprint = body instanceof Closure ? spellOnce(body.node) : '';
  const nothing = { assertions: [], muted: [], assertionsAround: [], waits: [], steps: [], stepsAround: [], skips: [] };
  return {
    ...nothing,
    mayBeFlawed: true,
    sources: new Map(),
    fingerprint,
    fingerprintOfBody: fingerprint,
    fingerprintOfHelpers: '',
    fingerprintAround: '',
    isPartial: true,
  };
}

/** The tests of a spec draw on one supply of fuel, so that many long ones cannot add up without bound. */
export function traceEach<T>(
  { run, tests }: LoadedSpec,
  rationing: Rationing,
  isIndexing: boolean,
  read: (trace: Trace, test: Declaration) => T,
): (T | undefined)[] {
  let supply = FUEL.spec;
  return [...tests].map(([test, { titlePath }]) => {
    const fuel = Math.min(FUEL.test, FUEL.least + Math.max(0, supply));
    const trace = new Trace(run, fuel, isIndexing);
    run.budget = new Budget(rationing.allowance);
    try {
      return read(trace, test);
    } catch (error) {
      describeFailure(error);
      rationing.noteOverrun(JSON.stringify(titlePath), []);
      return undefined;
    } finally {
      supply -= Math.max(0, fuel - trace.fuelLeft - FUEL.least);
    }
  });
}

/** An interpreter whose readings also list the checks that each test can reach. */
export function createIndexer(options: InterpreterOptions): Interpreter {
  const rationing = new Rationing();
  return createInterpreter(options, (loaded) => {
    const packed: PackedCheck[] = [];
    const numbers = new Map<string, number>();
    const numberOf = (check: Check): number => {
      const entry = packCheck(check, loaded.run.loader.entry.file);
      const key = JSON.stringify(entry);
      if (!numbers.has(key)) numbers.set(key, packed.push(entry) - 1);
      return numbers.get(key) ?? 0;
    };
    const found = traceEach(loaded, rationing, true, checksOf);
    for (const [index, leaf] of [...loaded.tests.values()].entries()) {
      const { checks = [], isPartial = true } = found[index] ?? {};
      leaf.checks = [...new Set(checks.map(numberOf))];
      if (isPartial) leaf.mayCheckMore = true;
    }
    return packed;
  });
}

/** Gives the facts about a test, by its spec's absolute path and its title path. It runs no project code. */
export function createBodyReader(
  options: InterpreterOptions,
): (spec: string, titlePath: string[]) => BodyFacts | undefined {
  const interpreter = createInterpreter(options);
  const rationing = new Rationing();
  const load = (spec: string): LoadedSpec | undefined => interpreter.loadSpec(options.tree.realPath(spec));
  /** A loaded spec is large, so it is kept only if its checks are likely to be asked for. */
  const kept = new Map<string, LoadedSpec>();
  const checksIn = memoize((spec) => {
    const loaded = kept.get(spec) ?? load(spec);
    kept.delete(spec);
    return loaded ? traceEach(loaded, rationing, true, checksOf) : [];
  });
  const withChecks = (facts: Omit<BodyFacts, 'checks'>, spec: string, index: number): BodyFacts => ({
    ...facts,
    get checks(): Check[] {
      return checksIn(spec)[index]?.checks ?? [];
    },
  });
  const readSpec = memoize((spec) => {
    const loaded = load(spec);
    if (!loaded) return undefined;
    const facts = traceEach(loaded, rationing, false, follow);
    if (facts.some((each) => each?.mayBeFlawed)) kept.set(spec, loaded);
    return new Map(
      [...loaded.tests].map(([test, { titlePath }], index) => [
        JSON.stringify(titlePath),
        withChecks(facts[index] ?? unfollowed(test), spec, index),
      ]),
    );
  });
  return (spec, titlePath) => readSpec(spec)?.get(JSON.stringify(titlePath));
}
