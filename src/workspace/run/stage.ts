// What a red run adds to the copy: the activated files, and a config that wraps the user's.
import fs from 'node:fs';
import path from 'node:path';
import { ownFile } from '../../host/own-file.js';
import type { ConfigLocation } from '../../host/playwright.js';
import { COPY_CONFIG } from '../../model/own-files.js';
import { toPosix } from '../../model/paths.js';
import type { Project } from '../../project/project.js';
import { CONFIGURE_WITHOUT_MODE, ITSELF } from '../inside/protocol.js';
import type { ActivationPlan } from '../scaffolds/activation.js';
import type { Copy } from '../tree/copy.js';

/**
 * By a project's place in the config: its spec files, and the sources of its patterns under a word that their matches
 * hold. Null leaves a project as it is.
 */
export type Selection = ({ files: string[]; grep: [word: string, sources: string[]][] } | null)[];

export interface Stage {
  config: ConfigLocation;
  /** Chooses the tests of the next run. */
  select(selection: Selection): void;
  /** The specs that the last run loaded to their end. Undefined if it stopped before loading any. */
  loaded(): Set<string> | undefined;
}

const LOADED = '$leafproofLoaded';
const quote = JSON.stringify;

/** Passes on what tests and servers print. Playwright's own summary would call each expected failure a pass. */
const OUTPUT_REPORTER = `module.exports = class {
  printsToStdio() { return true; }
  onStdOut(chunk) { process.stdout.write(chunk); }
  onStdErr(chunk) { process.stderr.write(chunk); }
};
`;

/** Runs in the runner and in each worker, before any spec. */
function configAdapter(configDir: string, folder: string, dissolvesSerial: boolean): string {
  return `
const fs = require('node:fs');
const fromProject = require('node:module').createRequire(${quote(path.join(configDir, 'config'))});
const test = () => {
  try { return fromProject('@playwright/test').test; } catch { return fromProject('playwright/test').test; }
};
let log;
globalThis.${LOADED} = (spec, isMarked) => {
  if (isMarked) test().fail();
  if (log) fs.appendFileSync(log, JSON.stringify(spec) + '\\n');
};
globalThis.${CONFIGURE_WITHOUT_MODE} = (options) =>
  test().describe.configure(options.mode === 'serial' ? { ...options, mode: undefined } : options);
Object.defineProperty(Function.prototype, '${ITSELF}', { configurable: true, get() { return this; } });

const selection = JSON.parse(fs.readFileSync(${quote(path.join(folder, 'selection.json'))}, 'utf8'));
// Playwright tries each pattern on each file and test, so it gets a single one that looks its subject up.
const lookup = (has) => Object.assign(/(?!)/, { exec: (subject) => has(subject) ? [subject] : null });
const testMatch = ({ files }) => {
  const known = new Set(files);
  return lookup((file) => known.has(file));
};
const grep = (selected) => {
  const byWord = new Map(selected.grep.map(([word, sources]) => [word, sources.map((source) => new RegExp(source))]));
  return lookup((subject) => subject.split(' ').some((word) => byWord.get(word)?.some((each) => each.test(subject))));
};
const fresh = (server) => Array.isArray(server) ? server.map(fresh) : { ...server, reuseExistingServer: false };
const adapt = (project, selected) => ({
  ...project,
  ...(project.webServer && { webServer: fresh(project.webServer) }),
  ...(selected && { testMatch: testMatch(selected), testIgnore: [], grep: grep(selected) }),
  ...(selected && ${dissolvesSerial} && { fullyParallel: false }),
});

exports.beginLoading = () => fs.writeFileSync(log = ${quote(path.join(folder, 'loaded.log'))}, '');
exports.adapt = async (exported) => {
  let config = exported;
  while (config && 'default' in config) config = await config.default;
  return {
    ...adapt(config, config.projects ? null : selection[0]),
    ...(config.projects && { projects: config.projects.map((project, index) => adapt(project, selection[index])) }),
    globalSetup: [config.globalSetup ?? [], ${quote(path.join(folder, 'begin.cjs'))}].flat(),
    reporter: [[${quote(path.join(folder, 'output.cjs'))}]],
    forbidOnly: false,
    shard: null,
    build: { ...config.build, external: [...(config.build?.external ?? []), ...${quote([ownFile('dist'), folder].map((own) => `${toPosix(own)}/**`))}] },
  };
};
`;
}

/** It has the extension of the config that it wraps, so that Playwright loads both in the same way. */
function wrapperConfig({ dir, file }: ConfigLocation, adapter: string): string {
  return `import { createRequire } from 'node:module';
${file ? `import * as config from ${quote(`./${file}`)};` : 'const config = {};'}
export default createRequire(${quote(path.join(dir, 'config'))})(${quote(adapter)}).adapt(config);
`;
}

/** `specs` are the files that the run may load, from the project root. `folder` takes what is no part of the copy. */
export function stage(
  project: Project,
  copy: Copy,
  activation: ActivationPlan,
  specs: string[],
  folder: string,
): Stage {
  const texts = new Map(activation.texts);
  for (const spec of specs) {
    const file = fs.realpathSync(path.resolve(project.root, spec));
    const text = texts.get(file) ?? fs.readFileSync(file, 'utf8');
    texts.set(file, `${text}\n;globalThis.${LOADED}?.(${quote(spec)}, ${activation.marked.has(spec)});\n`);
  }
  for (const [file, text] of texts) {
    // The copy keeps a file's mode, which may be read-only.
    fs.rmSync(copy.pathOf(file), { force: true });
    fs.writeFileSync(copy.pathOf(file), text);
  }

  const original = { ...project.config, dir: copy.pathOf(project.config.dir) };
  const config = { ...original, file: `${COPY_CONFIG}${path.extname(original.file ?? 'config.mjs')}` };
  const [adapter, log] = [path.join(folder, 'adapter.cjs'), path.join(folder, 'loaded.log')];
  fs.writeFileSync(adapter, configAdapter(config.dir, folder, activation.dissolvesSerial));
  fs.writeFileSync(path.join(folder, 'output.cjs'), OUTPUT_REPORTER);
  // The last global setup: servers and the user's own setups are up, and the specs load next.
  fs.writeFileSync(path.join(folder, 'begin.cjs'), "module.exports = require('./adapter.cjs').beginLoading;\n");
  fs.writeFileSync(path.join(config.dir, config.file), wrapperConfig(original, adapter));
  return {
    config,
    select(selection) {
      fs.rmSync(log, { force: true });
      fs.writeFileSync(path.join(folder, 'selection.json'), quote(selection));
    },
    loaded() {
      if (!fs.existsSync(log)) return undefined;
      const lines = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean);
      return new Set(lines.map((line) => JSON.parse(line)));
    },
  };
}
