import { LeafproofError } from '../../model/errors.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { projectIdsNamed } from '../../model/lane-selection.js';
import { identityOf } from '../../model/leaf.js';
import type { Mutant, MutantResult } from '../../model/mutants.js';
import { atConfig } from '../../model/problem.js';
import { firstFew } from '../../model/text.js';
import type { Verdict } from '../../model/verdict.js';
import { openProject, type Project, type ProjectOptions, playwrightIn } from '../../project/project.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { factsOfMutants } from '../../reconcile/rules/mutants.js';
import { scaffoldsOf } from '../../reconcile/scaffolds.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { openCacheFile } from '../../scope/cache-file.js';
import { diskTree } from '../../scope/source-tree.js';
import { loadRules } from '../../workspace/listing.js';
import { type MutantOutcome, runMutants } from '../../workspace/mutants/run-mutants.js';
import { withWorkspace } from '../../workspace/workspace.js';
import { inventoryOf } from '../scope.js';
import { outcomeCache, type StoredOutcomes } from './cache.js';
import { codeDigest } from './code-digest.js';
import { type Instrumented, instrument } from './instrument.js';
import { inShard, onePerLine, type Shard } from './selection.js';
import { findTargets } from './targets.js';
import { unmutatedProblems } from './unmutated.js';

export interface MutateOptions extends Omit<ProjectOptions, 'story'> {
  /** Mutate the product lines that differ from the merge base with this git ref, committed or not. */
  since?: string;
  /** Mutate these files and folders. With `since`, only their changed lines. */
  targets?: string[];
  /** The only Playwright projects to run the tests in. */
  projects?: string[];
  /** Run every mutant, not one for each line. */
  all?: boolean;
  /** The percentage of mutants that must be noticed. Default: 100. */
  minScore?: number;
  /** Take one part of the lines, counted from 1. */
  shard?: Shard;
  /** Whether to reuse earlier outcomes and parsed specs. Default: true. */
  cache?: boolean;
}

/** The results, or else the facts that say why there are none. */
type Measured = { results: MutantResult[]; facts: Facts; isLoaded: boolean };

function requireUsable({ since, targets = [], minScore = 100, shard }: MutateOptions): void {
  if (!since && targets.length === 0)
    throw new LeafproofError('usage', 'Say what to mutate: --since REF for changed lines, or --target PATH.');
  if (!(minScore >= 0 && minScore <= 100)) throw new LeafproofError('usage', '--min-score must be from 0 to 100.');
  const { current, total } = shard ?? { current: 1, total: 1 };
  if (!([current, total].every(Number.isInteger) && current >= 1 && current <= total))
    throw new LeafproofError('usage', '--shard takes i/n, with i from 1 to n, such as 2/4.');
}

function resultOf(mutant: Mutant, { noticedBy, ranBy, reason }: MutantOutcome): MutantResult {
  const status = noticedBy ? 'noticed' : 'unnoticed';
  return { ...mutant, status, ranBy: ranBy.map(identityOf), noticedBy: noticedBy && identityOf(noticedBy), reason };
}

function measure(
  project: Project,
  inventory: Inventory,
  { overlay, mutants }: Pick<Instrumented, 'overlay'> & { mutants: Mutant[] },
  { projects, narrow, only }: { projects?: string[]; narrow(mutants: Mutant[]): Mutant[]; only(leaf: Leaf): boolean },
): Promise<Measured> {
  const leaves = scaffoldsOf(inventory, true).filter((leaf) => !leaf.parked && only(leaf));
  return withWorkspace(project, async (workspace) => {
    await workspace.show({ overlay });
    const file = project.cache ? openCacheFile<StoredOutcomes>(project.config.dir, 'mutants') : undefined;
    const code = file ? await codeDigest(workspace, leaves, [inventory.rules, projects]) : '';
    const cache = outcomeCache(file?.read(), code, inventory.sources);
    const results: MutantResult[] = [];
    let toRun: Mutant[] = [];
    let reused = 0;
    const choose = (reach: Map<string, Leaf[]>): Mutant[] => {
      const isReached = ({ id }: Mutant): boolean => Boolean(reach.get(id)?.length);
      for (const mutant of narrow(mutants.filter((each) => !isReached(each))))
        results.push({ ...mutant, status: 'unreached', ranBy: [] });
      toRun = narrow(mutants.filter(isReached)).filter((mutant) => {
        const outcome = cache.get(mutant, reach.get(mutant.id) ?? []);
        if (outcome) results.push(resultOf(mutant, outcome));
        reused += outcome ? 1 : 0;
        return !outcome;
      });
      return toRun;
    };
    const request = { inventory, leaves, projects, choose, onOutcome: cache.set, onProgress: project.onProgress };
    // What an interrupted run has learned is kept too.
    const run = await runMutants(workspace, request).finally(() => file?.write(cache.stored));
    const facts = { problems: unmutatedProblems(run.baseline, inventory), notes: [...run.baseline.notes] };
    if (facts.problems.length > 0) return { results: [], facts, isLoaded: true };

    for (const mutant of toRun)
      results.push(resultOf(mutant, run.outcomes.get(mutant.id) ?? { ranBy: [], reason: 'its run did not finish' }));
    const unlisted = [...new Set(inventory.unresolved.map((site) => site.file))];
    if (unlisted.length > 0)
      facts.notes.push(`Tests that cannot be listed did not run, in ${firstFew(unlisted, 5)}. Try --allow-dynamic.`);
    if (reused > 0) facts.notes.push(`Results reused from an earlier run: ${reused}.`);
    return { results, facts, isLoaded: run.isLoaded };
  });
}

/**
 * Puts small faults into the product code, in a disposable copy, and requires a test to notice each.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function mutate(options: MutateOptions): Promise<Verdict> {
  requireUsable(options);
  const project = await openProject(options);
  return mutateIn(project, await inventoryOf(project, loadRules(playwrightIn(project)), [], false), options);
}

/** As `mutate`, for a project whose tests are already listed. `only` picks those that run. */
export async function mutateIn(
  project: Project,
  inventory: Inventory,
  options: MutateOptions,
  only: (leaf: Leaf) => boolean = () => true,
): Promise<Verdict> {
  const { all, shard, minScore } = options;
  const projects = options.projects?.length ? projectIdsNamed(options.projects, inventory.rules) : undefined;
  project.onProgress?.('Making mutants');
  const targets = await findTargets(project, inventory, options);
  const { overlay, candidates, notMutated, problems } = await instrument(diskTree, project.root, targets, all);

  const narrow = <T extends Mutant>(mutants: T[]): T[] => (all ? mutants : onePerLine(mutants));
  const share = shard ? inShard(candidates, shard) : candidates;
  const mutants = share.filter(({ reason }) => reason === undefined);
  const ignored = narrow(share.filter(({ reason }) => reason !== undefined));
  const { results, facts, isLoaded }: Measured =
    mutants.length > 0 && problems.length === 0
      ? await measure(project, inventory, { overlay, mutants }, { projects, narrow, only })
      : { results: [], facts: { problems }, isLoaded: true };
  for (const mutant of ignored) results.push({ ...mutant, status: 'ignored', ranBy: [] });
  results.sort((a, b) => Number(a.id) - Number(b.id));

  const neverLoaded = isLoaded ? undefined : atConfig(inventory);
  const judged = factsOfMutants({ results, notMutated, minScore, neverLoaded });
  return verdictOf(addFacts(facts, judged), { severity: project.settings.severity });
}
