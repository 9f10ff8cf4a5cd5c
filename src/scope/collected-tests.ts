import path from 'node:path';
import { eachPaced } from '../host/pace.js';
import type { Check } from '../model/checks.js';
import { memoize } from '../model/collections.js';
import type { Position } from '../model/evidence.js';
import type { Leaf, Unresolved } from '../model/inventory.js';
import type { Constants } from '../model/lanes.js';
import { holds, relativePath, withinAny } from '../model/paths.js';
import { supportOf } from '../model/projects.js';
import type { Rules } from '../model/rules.js';
import { collect } from './collection/collect.js';
import { createResolver } from './modules/resolver.js';
import { type PackedCheck, unpackCheck } from './packed-checks.js';
import { type Snapshot, snapshotOf } from './snapshot.js';
import type { SourceTree } from './source-tree.js';
import { hashText, readSourceGraph, type SourceGraph } from './sources.js';
import { createSpecReader, type SpecReader, type StoredReadings } from './spec-reader.js';
import type { StraySearch } from './strays/search.js';
import type { SuiteMemory } from './suite-memory.js';

export interface SourceOptions {
  tree: SourceTree;
  /** Absolute and real, as is `configDir`. */
  projectRoot: string;
  configDir: string;
  /** Files or folders, relative to the project root. Empty means all. */
  paths: string[];
  /** Environment variables to treat as constants. */
  env?: Constants;
  /** Whether to follow each test's body and list its checks. */
  checks?: boolean;
  memory?: SuiteMemory;
  onProgress?: (done: number, total: number) => void;
}

export interface CollectedTests extends Pick<StraySearch, 'resolver' | 'rules' | 'specs' | 'sources' | 'isInPaths'> {
  tree: Snapshot;
  /** Those of `specs` that were read. */
  owed: string[];
  reader: SpecReader;
  imports: SourceGraph['imports'];
  leaves: Leaf[];
  checks: Check[];
  unresolved: Unresolved[];
  /** `sources`, by path from the project root. */
  hashes: Record<string, string>;
}

/** The owed tests of the spec files that `rules` collect. */
export async function readCollectedTests(
  options: SourceOptions,
  rules: Rules,
  stored?: StoredReadings,
): Promise<CollectedTests> {
  const { projectRoot, configDir, paths, env, memory, onProgress } = options;
  const tree = snapshotOf(options.tree);
  const relative = memoize((file) => relativePath(projectRoot, file));
  const isNamedPath = withinAny(paths);
  const isInPaths = (file: string): boolean => isNamedPath(relative(file));
  const inConfigDir = (file: string): string => path.resolve(configDir, file);
  const resolver = createResolver(tree, { tsconfig: rules.tsconfig && inConfigDir(rules.tsconfig) });
  const { specs, collectorsOf, projectsOf } = collect(tree, rules, configDir);
  const scripts = [rules.configFile ?? [], rules.globalScripts].flat().map(inConfigDir);
  const { hashes: sources, imports } = await readSourceGraph(tree, resolver, [...scripts, ...specs], memory?.scans);
  const { playwrightVersion } = rules;
  const reader = createSpecReader({ tree, resolver, playwrightVersion, env, checks: options.checks }, stored, sources);

  const rulesHash = hashText(JSON.stringify(rules));
  const leaves: Leaf[] = [];
  const unresolved: Unresolved[] = [];
  const checks: Check[] = [];
  const shared = new Map<string, number>();
  /** Many specs reach a helper's checks, which are listed once. */
  function numberOf(packed: PackedCheck, spec: string): number {
    const key = packed[6]?.file && JSON.stringify(packed);
    const number = (key ? shared.get(key) : undefined) ?? checks.push(unpackCheck(packed, spec, relative)) - 1;
    if (key) shared.set(key, number);
    return number;
  }
  const testDirs = rules.projects
    .map(({ testDir }) => inConfigDir(testDir))
    .filter((each) => !holds(each, projectRoot));
  /** Outside test code, a `node:assert` or a `throw` may be the product's own precondition. */
  function withChecks(leaf: Leaf, numbers: number[]): Leaf {
    const reached = (leaf.checks ?? []).map((own) => numbers[own] ?? own);
    const own = reached.filter((number) => {
      const { form, file } = checks[number] as Check;
      if ((form !== 'node-assert' && form !== 'throw') || file === leaf.file || file === leaf.declaredIn) return true;
      return testDirs.some((testDir) => holds(testDir, path.resolve(projectRoot, file)));
    });
    const mayCheckMore =
      own.length < reached.length && reached.some((each) => !own.includes(each) && !checks[each]?.inHook);
    return { ...leaf, checks: own, ...(mayCheckMore && { mayCheckMore }) };
  }
  // Narrowing to some tests does not excuse the setup and teardown that they run with.
  const support = supportOf(specs.filter(isInPaths).flatMap(collectorsOf), rules);
  const owed = specs.filter((spec) => isInPaths(spec) || collectorsOf(spec).some((id) => support.has(id)));
  await eachPaced(owed.entries(), async ([index, spec]) => {
    const file = relative(spec);
    const isNamed = isInPaths(spec);
    const place = ({ file: source, ...point }: Position): Pick<Leaf, 'line' | 'column' | 'declaredIn'> =>
      source === tree.realPath(spec) ? point : { ...point, declaredIn: relative(source) };
    const isOwedIn = (id: string): boolean => isNamed || support.has(id);
    const reading = await reader.read(spec);
    for (const data of reading.dataFiles ?? []) {
      const text = tree.readText(data);
      if (text !== undefined) sources.set(data, hashText(text));
    }
    const placement = `${rulesHash} ${tree.realPath(spec)} ${collectorsOf(spec).filter(isOwedIn)}`;
    let listed = memory?.leaves.get(spec);
    if (listed?.reading !== reading || listed.placement !== placement) {
      listed = { reading, placement, leaves: [] };
      for (const { titlePath, at, tags, grepText, ...marks } of reading.leaves) {
        const projects = projectsOf(spec, grepText).filter(isOwedIn);
        if (!isNamed && projects.length === 0) continue;
        const forGrep = grepText !== titlePath.join(' ') && { grepText };
        const allTags = [...rules.tags, ...tags];
        listed.leaves.push({ file, titlePath, ...place(at), projects, tags: allTags, ...forGrep, ...marks });
      }
      memory?.leaves.set(spec, listed);
    }
    const numbers = reading.checks?.map((packed) => numberOf(packed, file));
    for (const leaf of listed.leaves) leaves.push(numbers ? withChecks(leaf, numbers) : leaf);
    for (const { at, ...cause } of reading.unresolved)
      unresolved.push({ file, ...place(at), projects: collectorsOf(spec).filter(isOwedIn), ...cause });
    onProgress?.(index + 1, owed.length);
  });
  const hashes = Object.fromEntries([...sources].map(([file, hash]) => [relative(file), hash]));
  return {
    tree,
    resolver,
    rules,
    specs,
    owed,
    sources,
    hashes,
    imports,
    isInPaths,
    reader,
    leaves,
    checks,
    unresolved,
  };
}
