import path from 'node:path';
import { type Change, compareSides } from '../../change/change.js';
import type { Rules } from '../../model/rules.js';
import type { Project } from '../../project/project.js';
import { readSide } from '../../scope/inventory.js';
import { overlayTree } from '../../scope/overlay-tree.js';
import { diskTree, type SourceTree } from '../../scope/source-tree.js';
import { createSuiteMemory } from '../../scope/suite-memory.js';
import type { Overlay } from '../../workspace/workspace.js';

/** The project before and after an edit, each as it differs from the user's work tree. */
export interface EditVersions {
  before?: Overlay;
  after?: Overlay;
}

function treeWith(overlay: Overlay, root: string): SourceTree {
  const texts = new Map<string, string | null>();
  for (const [file, content] of overlay)
    texts.set(path.join(root, file), content instanceof Uint8Array ? Buffer.from(content).toString() : content);
  return overlayTree(diskTree, texts);
}

/** Compares the two versions, without writing either. */
export async function changeOfEdit(project: Project, rules: Rules, versions: EditVersions): Promise<Change> {
  const { before = new Map(), after = new Map() } = versions;
  const files = [...new Set([...before.keys(), ...after.keys()])];
  const { root, config, cache } = project;
  const reading = { projectRoot: root, configDir: config.dir, rules, paths: [], cache, memory: createSuiteMemory() };
  const old = await readSide({ ...reading, tree: treeWith(before, root) });
  const now = await readSide({ ...reading, tree: treeWith(after, root) });
  return compareSides(old, now, { files });
}
