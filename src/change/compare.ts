import path from 'node:path';
import { byFile, groupBy } from '../model/grouping.js';
import type { Leaf } from '../model/inventory.js';
import { titleKey } from '../model/leaf.js';
import { memoize } from '../model/memo.js';
import type { Problem } from '../model/problem.js';
import type { BodyFacts } from '../scope/bodies/facts.js';
import type { Side } from '../scope/inventory.js';
import { createResolver } from '../scope/modules/resolver.js';
import type { ProjectResolver } from '../scope/modules/resolver-types.js';
import { localImports } from '../scope/sources.js';
import { judgeChange } from './tests/judge.js';
import { matchTests } from './tests/matching.js';
import { mayBeSkipped } from './tests/skips.js';
import type { Pair, ReadTest, SuiteVersion } from './tests/suite.js';

/** Tests of the head, by `titleKey`. The two about the base read an unchanged spec only when asked about it. */
export interface Comparison {
  problems: Problem[];
  /** New, or different in body, helpers, hooks or modifiers. */
  changed: Set<string>;
  /** The base's test that each one was. */
  origins: Map<string, Leaf>;
  skippedAtBase: Pick<Set<string>, 'has'>;
  assertionlessAtBase: Pick<Set<string>, 'has'>;
}

function resolverOf({ tree, projectRoot, inventory: { configDir, rules } }: Side): ProjectResolver {
  return createResolver(tree, { tsconfig: rules.tsconfig && path.resolve(projectRoot, configDir, rules.tsconfig) });
}

/** Gives the facts about a side's leaves. Each spec is read when it is first needed. */
export async function readBodies(side: Side): Promise<(leaf: Leaf) => BodyFacts | undefined> {
  const { tree, env, projectRoot, inventory } = side;
  const { createBodyReader } = await import('../scope/bodies/index.js');
  const read = createBodyReader({
    tree,
    env,
    resolver: resolverOf(side),
    playwrightVersion: inventory.rules.playwrightVersion,
  });
  return ({ file, titlePath }) => read(path.resolve(projectRoot, file), titlePath);
}

/** The absolute paths of the sources that differ between the sides, and of all that import one. */
function touchedFiles(base: Side, head: Side): Set<string> {
  const [before, after] = [base.inventory.sources, head.inventory.sources];
  const absolute = (file: string): string => path.resolve(head.projectRoot, file);
  const differing = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
  const touched = new Set(differing.map(absolute));
  // Playwright lets no spec import another.
  const specs = new Set([base, head].flatMap(({ inventory }) => inventory.leaves.map(({ file }) => file)));
  if (differing.every((file) => specs.has(file))) return touched;
  const edges = [base, head].flatMap((side) => {
    const resolver = resolverOf(side);
    const files = Object.keys(side.inventory.sources).map(absolute);
    return files.map((file) => ({ file, imports: localImports(side.tree, resolver, file) }));
  });
  const importers = groupBy(edges, ({ imports }) => imports);
  for (const file of touched) for (const importer of importers.get(file) ?? []) touched.add(importer.file);
  return touched;
}

function contentOf({ leaf, facts }: ReadTest): string {
  return JSON.stringify([
    facts?.fingerprint,
    facts?.fingerprintAround,
    facts?.skips,
    leaf.parked,
    leaf.expectsFailure,
    leaf.only,
  ]);
}

/** Finds the tests that a change removed, parked or weakened. It runs no project code. */
export async function compareSuites(base: Side, head: Side): Promise<Comparison> {
  const touched = touchedFiles(base, head);
  const [baseFacts, headFacts] = await Promise.all([readBodies(base), readBodies(head)]);
  const { outlineOf } = await import('../scope/bodies/outline.js');
  const suiteOf = ({ tree, projectRoot, inventory }: Side, factsOf: typeof baseFacts): SuiteVersion => {
    const textOf = memoize((file) => tree.readText(path.resolve(projectRoot, file)));
    const isTouched = memoize((file) => touched.has(path.resolve(projectRoot, file)));
    const listedIn = byFile(inventory.leaves.filter((leaf) => !leaf.declaredIn));
    return {
      inventory,
      tests: inventory.leaves.map((leaf) => ({ leaf, facts: isTouched(leaf.file) ? factsOf(leaf) : undefined })),
      factsOf: (leaf) => factsOf(leaf as Leaf),
      textOf,
      outlineOf: memoize((file) => {
        const text = textOf(file);
        return text === undefined ? undefined : outlineOf(file, text, listedIn(file));
      }),
    };
  };
  const [before, after] = [suiteOf(base, baseFacts), suiteOf(head, headFacts)];
  const matching = matchTests(before.tests, after.tests);

  const origins = new Map(matching.pairs.map((pair) => [titleKey(pair.head.leaf), pair.base.leaf]));
  const whereBase = (holds: (test: ReadTest) => boolean): Pick<Set<string>, 'has'> => ({
    has(key) {
      const leaf = origins.get(key);
      return leaf !== undefined && holds({ leaf, facts: baseFacts(leaf) });
    },
  });
  const differs = (pair: Pair): boolean => contentOf(pair.base) !== contentOf(pair.head);
  const changed = [...matching.added, ...matching.pairs.filter(differs).map((pair) => pair.head)];
  return {
    problems: judgeChange(before, after, matching),
    changed: new Set(changed.map(({ leaf }) => titleKey(leaf))),
    origins,
    skippedAtBase: whereBase(mayBeSkipped),
    assertionlessAtBase: whereBase(({ facts }) => facts?.assertions.length === 0),
  };
}
