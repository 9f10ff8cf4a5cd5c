import path from 'node:path';
import type { Node } from '@babel/types';
import { ancestors, holds, isInstalled } from '../../../model/paths.js';
import type { SourceTree } from '../../source-tree.js';
import { startOf } from '../playwright/position.js';
import type { Registry } from '../playwright/registry.js';
import type { UnresolvedSite } from '../reading.js';
import { DataPurity } from '../runtime/data-purity.js';
import type { DryRun } from '../runtime/run.js';
import { isFileData } from '../runtime/unknown.js';
import type { Site, Value } from '../runtime/values.js';

/** What a load learned while the contents of files were unknown. */
export interface DataPlan {
  blind: Registry;
  parserCalls: Set<Node>;
}

/** The files and folders of the project that one load reads as data. */
export class DataFiles {
  readonly paths = new Set<string>();
  /** The calls that hand file data to an npm package. Once the data is plain text, only this tells them. */
  readonly parserCalls: Set<Node>;
  /** Only a load whose tests depend on file data pays for this. */
  readonly purity?: DataPurity;

  constructor(
    private readonly run: DryRun,
    readonly tree: SourceTree,
    private readonly spec: string,
    readonly plan?: DataPlan,
  ) {
    this.parserCalls = plan?.parserCalls ?? new Set();
    this.purity = plan && new DataPurity(run);
  }

  /** Notes and gives the project's file at this path. A relative one is sought in the likely working directories. */
  locate(name: string): string | undefined {
    const folders = ancestors(path.dirname(this.spec));
    const isRoot = (folder: string): boolean => this.tree.kind(path.join(folder, 'package.json')) === 'file';
    const root = folders.findLast(isRoot) ?? path.resolve(this.spec, '../..');
    const found = folders
      .map((folder) => path.resolve(folder, name))
      .filter((file) => holds(root, file) && !isInstalled(file) && this.tree.kind(file));
    for (const file of found) this.paths.add(file);
    return found[0];
  }

  isParsing(args: Value[]): boolean {
    if (args.some(isFileData)) this.parserCalls.add(this.run.site.node);
    return this.parserCalls.has(this.run.site.node);
  }
}

/** The loops over file data that gained no test when the files were read. A listing may yet show one. */
export function emptyLoops(blind: Registry, informed: Registry): UnresolvedSite[] {
  const countIn = ({ tests }: Registry, calls: Site[]): number =>
    tests.filter(({ site }) => calls.some(({ node }) => node === site.node)).length;
  const isSettledByListing = (site: UnresolvedSite): boolean => site.listable === true;
  if (![...informed.unresolved.values()].every(isSettledByListing)) return [];
  const sites = new Map<Node, UnresolvedSite>();
  for (const calls of blind.dataLoops.values()) {
    const [first] = calls;
    if (!first || countIn(informed, calls) > countIn(blind, calls)) continue;
    const loopLines = calls.map((call) => startOf(call).line);
    const reason = 'the loop over file data around this is not known to register any test';
    sites.set(first.node, { at: startOf(first), reason, loopLines });
  }
  return [...sites.values()];
}
