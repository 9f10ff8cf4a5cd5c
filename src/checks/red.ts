import path from 'node:path';
import type { Evidence, Run } from '../model/evidence.js';
import { projectIdsNamed } from '../model/lane-selection.js';
import type { Verdict } from '../model/verdict.js';
import { openProject, playwrightIn } from '../project/project.js';
import { scaffoldsOf } from '../reconcile/scaffolds.js';
import { verdictOf } from '../reconcile/verdict.js';
import { SourceWatch } from '../reporter/source-watch.js';
import { loadRules } from '../workspace/listing.js';
import { runTests } from '../workspace/run-tests.js';
import { withWorkspace } from '../workspace/workspace.js';
import { factsOfResults, type JudgeOptions, policyOf } from './judge.js';
import { inventoryOf } from './scope.js';

export interface RedOptions extends JudgeOptions {
  /** Judge tests that carry no skip too. */
  active?: boolean;
  /** Where what the tests and their servers print goes. Default: nowhere. */
  output?: NodeJS.WritableStream;
}

/** A result is about the user's files only if they stayed as they were while their copy ran. */
function withUserEdits(item: Evidence, watched: Pick<Run, 'sources' | 'changedDuringRun' | 'git'>): Evidence {
  if (!('rules' in item)) return item;
  return {
    ...item,
    sources: watched.sources,
    git: watched.git,
    changedDuringRun: [...new Set([...watched.changedDuringRun, ...item.changedDuringRun])],
  };
}

/**
 * Activates the skipped scaffolds in a disposable copy, and requires each to fail on an assertion.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function red(options: RedOptions = {}): Promise<Verdict> {
  const project = await openProject(options);
  const watch = new SourceWatch(project.config.dir);
  const reading = inventoryOf(project, loadRules(playwrightIn(project)));
  // It is awaited once the copy exists; until then a failure must not count as unhandled.
  const settled = reading.catch(() => {});

  const results = await withWorkspace(project, async (workspace) => {
    await workspace.show();
    const inventory = await reading;
    const { rules, sources } = inventory;
    const projects = options.projects?.length ? projectIdsNamed(options.projects, rules) : undefined;
    const leaves = scaffoldsOf(inventory, options.active).filter(options.only ?? (() => true));
    watch.add(
      Object.keys(sources).map((file) => path.resolve(project.root, file)),
      rules.tsconfig,
    );
    project.onProgress?.('Running the scaffolds in a copy');
    return runTests(workspace, { inventory, leaves, asRed: true, projects, output: options.output });
  }).finally(() => settled);

  const watched = await watch.finish();
  const evidence = results.evidence.map((item) => withUserEdits(item, watched));
  const asRed = { ...options, mode: 'red' } as const;
  return verdictOf(factsOfResults(project, await reading, { ...results, evidence }, asRed), policyOf(project, asRed));
}
