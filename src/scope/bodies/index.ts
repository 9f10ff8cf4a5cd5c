import type { Node } from '@babel/types';
import { createInterpreter } from '../interpreter/index.js';
import type { Condition, Declaration } from '../interpreter/playwright/declaration.js';
import { lineageOf } from '../interpreter/playwright/leaves.js';
import type { InterpreterOptions } from '../interpreter/reading.js';
import { Closure } from '../interpreter/runtime/callables.js';
import type { Run } from '../interpreter/runtime/run.js';
import type { Value } from '../interpreter/runtime/values.js';
import { memoize } from '../memo.js';
import { hashText } from '../sources.js';
import { callFunction } from './calls.js';
import { evaluate } from './expressions.js';
import type { BodyFacts } from './facts.js';
import { setUpFixtures, testInfo } from './fixtures.js';
import { named } from './members.js';
import { bind } from './patterns.js';
import { spell } from './spelling.js';
import { Term } from './terms.js';
import { Trace } from './trace.js';

function applyCondition(trace: Trace, { word, site, doubt }: Condition, fixtures: Value): void {
  const [node] = site && 'arguments' in site.node ? site.node.arguments : [];
  const given = node && site?.scope ? evaluate(trace, node, site.scope) : true;
  const condition = given instanceof Closure ? callFunction(trace, given, [fixtures, testInfo]) : given;
  trace.guarded(doubt ? new Term(doubt.reason) : true, () => trace.skip(word, condition));
}

const codeHashes = new WeakMap<Node, string>();

/** Many tests reach the same helpers. Which of a helper's skips are reached may differ from test to test. */
function hashCode(node: Node, skipCalls: Set<Node>): string {
  if (skipCalls.size > 0) return hashText(spell(node, skipCalls));
  const hash = codeHashes.get(node) ?? hashText(spell(node));
  codeHashes.set(node, hash);
  return hash;
}

function factsOf(run: Run, test: Declaration): BodyFacts {
  const trace = new Trace(run);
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

  const { assertions: around, functions: functionsAround } = trace;
  Object.assign(trace, { assertions: [], steps: [], functions: new Set() });
  if (body instanceof Closure) callFunction(trace, body, [fixtures, testInfo], undefined, true);
  const { assertions, steps, functions, isPartial } = trace;
  Object.assign(trace, { assertions: around, steps: [], functions: functionsAround });
  runHooks('afterEach');
  runHooks('afterAll');

  const hashAll = (nodes: Set<Node>): string[] => [...nodes].map((node) => hashCode(node, trace.skipCalls));
  const values = assertions.map(({ subject, expected }) => [subject, expected]);
  return {
    assertions,
    muted: trace.muted,
    assertionsAround: around,
    steps,
    skips: trace.skips,
    fingerprint: hashText(JSON.stringify([hashAll(functions), values, steps])),
    fingerprintAround: hashText(hashAll(functionsAround).join()),
    isPartial: isPartial || !(body instanceof Closure),
  };
}

/** Gives the facts about a test, by its spec's absolute path and its title path. It runs no project code. */
export function createBodyReader(
  options: InterpreterOptions,
): (spec: string, titlePath: string[]) => BodyFacts | undefined {
  const interpreter = createInterpreter(options);
  const readSpec = memoize((spec) => {
    const loaded = interpreter.loadSpec(options.tree.realPath(spec));
    return (
      loaded &&
      new Map([...loaded.tests].map(([test, leaf]) => [JSON.stringify(leaf.titlePath), factsOf(loaded.run, test)]))
    );
  });
  return (spec, titlePath) => readSpec(spec)?.get(JSON.stringify(titlePath));
}
