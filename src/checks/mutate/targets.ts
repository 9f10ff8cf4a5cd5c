// Which files and lines of the product are mutated.
import fs from 'node:fs';
import path from 'node:path';
import { rolesIn } from '../../change/files.js';
import { openMergeBase } from '../../change/merge-base.js';
import { git, gitRecords, repositoryRoot } from '../../host/git.js';
import { filesOutsideGit, untrackedFiles } from '../../host/work-tree.js';
import { LeafproofError } from '../../model/errors.js';
import type { Inventory } from '../../model/inventory.js';
import { isInstalled, relativePath, withinAny } from '../../model/paths.js';
import { isInert, isPlausibleSource } from '../../model/source-files.js';
import type { Project } from '../../project/project.js';
import type { Side } from '../../scope/inventory.js';
import { diskTree } from '../../scope/source-tree.js';

export interface Target {
  /** From the project root. */
  file: string;
  /** Absent for the whole file. */
  lines?: Set<number>;
}

export interface Targets {
  chosen: Target[];
  /** Every product file, chosen or not. */
  product: string[];
}

/** Unit tests, stories and the settings of tools lie among the product, but are no part of what it does. */
const BESIDE_PRODUCT =
  /\.(test|spec|stories|min)\.\w+$|^(\.\w|[^/]*\.config\.\w+$)|(^|\/)(__(tests|mocks)__\/|\.[^/]+$|(vite|next|nuxt|svelte)\.config\.)/;
/** New code here was written by a tool, though git was not told to ignore it. */
const OUTPUT = /^(dist|build|out|coverage|\.\w[^/]*|[^/]*-(report|results))\//;
const DIFF = ['--literal-pathspecs', 'diff', '--find-renames', '--no-ext-diff', '--no-textconv', '--no-color'];
const LINES_ONLY = ['--unified=0', '--inter-hunk-context=0', '--ignore-cr-at-eol'];

/** The lines that a diff without context adds or rewrites. */
export function linesOfDiff(diff: string): Set<number> {
  const hunks = [...diff.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)];
  return new Set(
    hunks.flatMap(([, start, count = 1]) => Array.from({ length: +count }, (_, at) => Number(start) + at)),
  );
}

/** Gives the changed lines of each tracked file that differs from `commit`. Moving a file changes none. */
async function diffsSince(root: string, top: string, commit: string): Promise<Map<string, () => Promise<Set<number>>>> {
  const records = await gitRecords(top, [...DIFF, '--name-status', '-z', commit, '--']);
  const diffs = new Map<string, () => Promise<Set<number>>>();
  while (records.length > 0) {
    const names = records.splice(0, records.shift()?.startsWith('R') ? 2 : 1);
    const read = async (): Promise<Set<number>> =>
      linesOfDiff(await git(top, [...DIFF, ...LINES_ONLY, commit, '--', ...names]));
    diffs.set(relativePath(root, path.join(top, names.at(-1) ?? '')), read);
  }
  return diffs;
}

function requireTarget(root: string, named: string): string {
  const absolute = path.resolve(root, named);
  if (!fs.existsSync(absolute)) throw new LeafproofError('usage', `The target ${named} does not exist in ${root}.`);
  return relativePath(root, fs.realpathSync.native(absolute));
}

/** The product's lines that differ from the merge base with `since`, within `targets`. Either may be left out. */
export async function findTargets(
  project: Project,
  inventory: Inventory,
  { since, targets = [] }: { since?: string; targets?: string[] },
): Promise<Targets> {
  const { root } = project;
  const named = targets.map((target) => requireTarget(root, target));
  const base = since === undefined ? undefined : await openMergeBase(project, since);
  const [tracked, untracked] = repositoryRoot(root)
    ? await Promise.all([gitRecords(root, ['ls-files', '-z', '--', ':/']), untrackedFiles(root)])
    : [[], filesOutsideGit(root)];
  const added = new Set(untracked.filter((file) => isPlausibleSource(path.basename(file)) && !OUTPUT.test(file)));
  const diffs = base && (await diffsSince(root, base.top, base.commit));

  const after: Side = { tree: diskTree, projectRoot: root, inventory };
  const tree = base?.tree ?? diskTree;
  const oldSources = Object.entries(inventory.sources).filter(([file]) => tree.kind(path.join(root, file)));
  const before: Side = { ...after, tree, inventory: { ...inventory, sources: Object.fromEntries(oldSources) } };
  const roleOf = rolesIn(before, after, [...(diffs?.keys() ?? []), ...added]);
  const product = [...new Set([...tracked, ...added, ...named])]
    .filter((file) => fs.lstatSync(path.join(root, file), { throwIfNoEntry: false })?.isFile())
    .filter((file) => !isInert(file) && !isInstalled(file) && roleOf(file) === 'product')
    .sort();

  const wanted = product.filter(withinAny(named)).filter((file) => named.includes(file) || !BESIDE_PRODUCT.test(file));
  const empty = named.find((target) => !wanted.some(withinAny([target])));
  if (empty)
    throw new LeafproofError('usage', `The target ${empty} holds no product code. Name tests without --target.`);
  const chosen: Target[] = [];
  for (const file of wanted) {
    const lines = await diffs?.get(file)?.();
    if (!diffs || added.has(file)) chosen.push({ file });
    else if (lines) chosen.push({ file, lines });
  }
  return { chosen, product };
}
