import path from 'node:path';
import { type Change, compareSides } from '../../change/change.js';
import type { Rules } from '../../model/rules.js';
import type { Project } from '../../project/project.js';
import { readSide, type Side } from '../../scope/inventory.js';
import { overlayTree } from '../../scope/overlay-tree.js';
import { diskTree } from '../../scope/source-tree.js';
import type { Overlay } from '../../workspace/workspace.js';

/** The project before and after an edit, each as it differs from the user's work tree. */
export interface EditVersions {
  before?: Overlay;
  after?: Overlay;
}

function sideWith(overlay: Overlay, { root, config, cache }: Project, rules: Rules): Promise<Side> {
  const texts = new Map<string, string | null>();
  for (const [file, content] of overlay)
    texts.set(path.join(root, file), content instanceof Uint8Array ? Buffer.from(content).toString() : content);
  const tree = overlayTree(diskTree, texts);
  return readSide({ tree, projectRoot: root, configDir: config.dir, rules, paths: [], cache });
}

/** Compares the two versions, without writing either. */
export async function changeOfEdit(project: Project, rules: Rules, versions: EditVersions): Promise<Change> {
  const { before = new Map(), after = new Map() } = versions;
  const files = [...new Set([...before.keys(), ...after.keys()])];
  return compareSides(await sideWith(before, project, rules), await sideWith(after, project, rules), { files });
}
