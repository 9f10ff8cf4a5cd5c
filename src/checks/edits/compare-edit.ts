import path from 'node:path';
import { type Comparison, compareSuites } from '../../change/compare.js';
import type { Rules } from '../../model/rules.js';
import type { Project } from '../../project/project.js';
import { readSide, type Side } from '../../scope/inventory.js';
import { overlayTree } from '../../scope/overlay-tree.js';
import { diskTree } from '../../scope/source-tree.js';

/** Files as they differ from the disk, by path from the project root. Null is a file that does not exist. */
export type Texts = Record<string, string | null>;

export interface ComparedEdit extends Comparison {
  before: Side;
  after: Side;
}

function sideOf({ root, config, cache }: Project, rules: Rules, texts: Texts): Promise<Side> {
  const overlay = new Map(Object.entries(texts).map(([file, text]) => [path.join(root, file), text]));
  return readSide({
    tree: overlayTree(diskTree, overlay),
    projectRoot: root,
    configDir: config.dir,
    rules,
    paths: [],
    cache,
  });
}

/** Compares two states of the suite, without writing either. */
export async function compareEdit(project: Project, rules: Rules, from: Texts, to: Texts): Promise<ComparedEdit> {
  const [before, after] = [await sideOf(project, rules, from), await sideOf(project, rules, to)];
  return { before, after, ...(await compareSuites(before, after)) };
}
