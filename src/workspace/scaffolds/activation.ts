import path from 'node:path';
import { memoize } from '../../model/collections.js';
import type { Leaf } from '../../model/inventory.js';
import type { Rules } from '../../model/rules.js';
import { createInterpreter } from '../../scope/interpreter/index.js';
import { packageFolderOf } from '../../scope/interpreter/modules/sources.js';
import { isParking } from '../../scope/interpreter/playwright/declaration.js';
import type { LeafSwitch, TracedLeaf } from '../../scope/interpreter/reading.js';
import { createResolver } from '../../scope/modules/resolver.js';
import { snapshotOf } from '../../scope/snapshot.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { applyEdits, editToRemove, type SourceEdit } from './activation-edits.js';
import { createStateChecks } from './isolation.js';

interface ActivationOptions {
  tree: SourceTree;
  projectRoot: string;
  configDir: string;
  rules: Rules;
  scaffolds: Leaf[];
  /** The tests of the setup and teardown projects that will run. They stay as they are, but for `.only`. */
  support: Leaf[];
}

export interface ActivationPlan {
  /** The new text of each file that needs one, by its real path. */
  texts: Map<string, string>;
  /** `grepText` is unknown for a leaf from Playwright's listing. */
  activated: { leaf: Leaf; grepText?: string }[];
  refused: { leaf: Leaf; reason: string }[];
  /** The spec files, from the project root, whose scaffolds may run as expected failures. */
  marked: Set<string>;
  /** Those whose scaffolds can reach what outlives a worker: the disk, or a server. */
  sharing: Set<string>;
  dissolvesSerial: boolean;
}

/** Works out the edits that make `scaffolds` run. It writes nothing. */
export function planActivation(options: ActivationOptions): ActivationPlan {
  const { projectRoot, configDir, rules, scaffolds, support } = options;
  const tree = snapshotOf(options.tree);
  const resolver = createResolver(tree, { tsconfig: rules.tsconfig && path.resolve(configDir, rules.tsconfig) });
  const interpreter = createInterpreter({ tree, resolver, playwrightVersion: rules.playwrightVersion });
  const realSpec = (file: string): string => tree.realPath(path.resolve(projectRoot, file));
  const leavesIn = memoize(
    (file) => new Map(interpreter.traceSpec(realSpec(file)).map((leaf) => [JSON.stringify(leaf.titlePath), leaf])),
  );
  const traceOf = ({ file, titlePath }: Leaf): TracedLeaf | undefined => leavesIn(file).get(JSON.stringify(titlePath));

  const edits = new Map<string, Map<number, SourceEdit>>();
  const isOwn = ({ site }: LeafSwitch): boolean => site !== undefined && !packageFolderOf(site.file);
  const remove = (switches: LeafSwitch[]): void => {
    for (const edit of switches.filter(isOwn).map(editToRemove))
      if (edit) edits.set(edit.file, (edits.get(edit.file) ?? new Map()).set(edit.start, edit));
  };
  const placeOf = ({ site }: LeafSwitch): string => `${site?.file}:${site?.node.start}`;
  const ofSupport = support.flatMap((leaf) => traceOf(leaf)?.switches ?? []);
  const parkingSupport = new Set(ofSupport.filter(({ word }) => isParking(word)).map(placeOf));
  remove(ofSupport.filter(({ word }) => word === 'only'));

  function obstacleTo(leaf: Leaf, skips: LeafSwitch[]): string | undefined {
    if (leaf.parked && skips.length === 0) return 'the place of its skip was not found';
    if (!skips.every(editToRemove)) return 'its skip is not read as a member, like `test.skip`; write it that way';
    if (!skips.every(isOwn)) return 'its skip is in an installed package';
    if (skips.some((skip) => parkingSupport.has(placeOf(skip))))
      return 'the same skip parks a test of a setup or teardown project; give each its own';
    return undefined;
  }

  const activated: ActivationPlan['activated'] = [];
  const refused: ActivationPlan['refused'] = [];
  let dissolvesSerial = false;
  for (const leaf of scaffolds) {
    const { switches = [], grepText } = traceOf(leaf) ?? {};
    const skips = switches.filter(({ word }) => isParking(word));
    const reason = obstacleTo(leaf, skips);
    if (reason) {
      refused.push({ leaf, reason });
      continue;
    }
    activated.push({ leaf, grepText });
    remove(switches.filter(({ word }) => isParking(word) || word === 'only' || word === 'serial'));
    dissolvesSerial ||= switches.some(({ word }) => word === 'serial');
  }

  const { needsIsolation, reachesOutside } = createStateChecks(tree, resolver);
  const unmarkable = new Set([...support, ...scaffolds.filter((leaf) => leaf.expectsFailure)].map(({ file }) => file));
  const specs = [...new Set(activated.map(({ leaf }) => leaf.file))];
  return {
    texts: new Map([...edits].map(([file, own]) => [file, applyEdits(tree.readText(file) ?? '', [...own.values()])])),
    activated,
    refused,
    marked: new Set(specs.filter((file) => !unmarkable.has(file) && !needsIsolation(realSpec(file)))),
    sharing: new Set(specs.filter((file) => reachesOutside(realSpec(file)))),
    dissolvesSerial,
  };
}
