// What a run adds to a workspace for a while: the edited specs, and a config that wraps the user's.
import fs from 'node:fs';
import path from 'node:path';
import { ownFile } from '../../host/own-file.js';
import { type ConfigLocation, configPath } from '../../host/playwright.js';
import { COPY_CONFIG } from '../../model/own-files.js';
import { createResolver } from '../../scope/modules/resolver.js';
import { diskTree } from '../../scope/source-tree.js';
import { LOADED, ORDERS_VARIABLE, type RunOrders } from '../inside/protocol.js';
import type { ActivationPlan } from '../scaffolds/activation.js';
import { realPath } from '../tree/mirror.js';
import type { Workspace } from '../workspace.js';
import type { RunPlan } from './plan.js';

export interface Staging {
  config: ConfigLocation;
  /** Chooses the tests of the next run, and gives the variables that it needs. */
  select(selection: RunOrders['selection']): NodeJS.ProcessEnv;
  /** The specs that the last run loaded to their end. Undefined if it stopped before loading any. */
  loaded(): Set<string> | undefined;
  /** What servers and global setups printed before the specs began to load. */
  startOutput(): string;
  undo(): void;
}

/** By real path. Each spec ends with a call that says it has loaded. */
function editedFiles(root: string, { texts, marked }: ActivationPlan, specs: string[]): Map<string, string> {
  const edited = new Map(texts);
  for (const spec of specs) {
    const file = realPath(path.resolve(root, spec));
    const text = edited.get(file) ?? diskTree.readText(file);
    if (text !== undefined)
      edited.set(file, `${text}\n;globalThis.${LOADED}?.(${JSON.stringify(spec)}, ${marked.has(spec)});\n`);
  }
  return edited;
}

/** `specs` are the files that the run may load, from the project root. */
export function stage(
  { project, tree, top, scratch }: Workspace,
  { activation, asRed: isRed = false, mutants }: RunPlan,
  specs: string[],
): Staging {
  const { dir } = project.config;
  const userConfig = project.config.file && configPath(project.config);
  const wrapper = userConfig && createResolver(diskTree, {}).isEsm(userConfig) ? 'esm-config.mjs' : 'cjs-config.cjs';
  const config = { dir, file: COPY_CONFIG + path.extname(wrapper) };
  const files = editedFiles(project.root, activation, specs);
  files.set(configPath(config), fs.readFileSync(ownFile(`dist/inside/${wrapper}`), 'utf8'));

  const originals = [...files.keys()].map((file) => ({
    file,
    bytes: fs.existsSync(file) ? fs.readFileSync(file) : null,
  }));
  for (const [file, text] of files) tree.write(path.relative(top, file), text);

  const [loadLog, startLog] = [path.join(scratch, 'loaded.log'), path.join(scratch, 'start.log')];
  const { dissolvesSerial } = activation;
  const common = { configDir: dir, userConfig, isRed, dissolvesSerial, dist: ownFile('dist'), loadLog, startLog };
  return {
    config,
    select(selection) {
      fs.rmSync(loadLog, { force: true });
      fs.writeFileSync(startLog, '');
      const file = path.join(scratch, 'orders.json');
      fs.writeFileSync(file, JSON.stringify({ ...common, mutants, selection } satisfies RunOrders));
      return { [ORDERS_VARIABLE]: file };
    },
    loaded() {
      if (!fs.existsSync(loadLog)) return undefined;
      const lines = fs.readFileSync(loadLog, 'utf8').split('\n').filter(Boolean);
      return new Set(lines.map((line) => JSON.parse(line)));
    },
    startOutput: () => fs.readFileSync(startLog, 'utf8'),
    undo() {
      for (const { file, bytes } of originals) tree.write(path.relative(top, file), bytes);
    },
  };
}
