import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { FullConfig, FullResult, Suite, TestError } from '@playwright/test/reporter';
import { type ConfigLocation, locateConfig, requireSupported } from '../host/playwright.js';
import type { ListedLeaf, Run, Selection, UnfinishedRun } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import type { Rules } from '../model/rules.js';
import { rulesOf, userConfigOf } from './config-rules.js';
import { evidenceFolder, pruneRuns, saveRun } from './evidence-folder.js';
import { resultsOf } from './executions.js';
import { type NearbySettings, nearbySettings } from './nearby-settings.js';
import { filtersOf, type PlaywrightArgs, snapshotOptionOf } from './playwright-args.js';
import { isOutdated, isUnfiltered, machineId, supersedes } from './replacement.js';
import { SourceWatch } from './source-watch.js';

export interface RecordingOptions {
  configDir: string;
  args: PlaywrightArgs;
  outputDir?: string;
  allowDynamic?: boolean;
  /** A file that gets its own copy of the evidence. */
  handoff?: string;
}

interface Begun {
  config: FullConfig;
  suite: Suite;
  selection: Selection;
  rules: Promise<Rules>;
  listing?: Promise<ListedLeaf[] | undefined>;
}

/** One run's way from an unfinished marker to complete evidence. */
export class Recording {
  readonly config: ConfigLocation;
  readonly settings: NearbySettings;
  readonly errors: TestError[] = [];
  private readonly folder: string;
  private readonly marker: UnfinishedRun;
  private readonly watch: SourceWatch;
  private begun?: Begun;

  /** Starts before any spec loads, since a spec or a global setup can end the process with code 0. */
  constructor(private readonly options: RecordingOptions) {
    this.config = locateConfig(process.cwd(), options.args.options.get('--config')?.[0]);
    this.settings = nearbySettings(this.config.dir);
    this.folder = evidenceFolder(this.config.dir, options.outputDir);
    this.marker = {
      format: 'leafproof-evidence',
      version: 1,
      id: randomUUID(),
      startedAt: new Date().toISOString(),
      configFile: this.config.file,
      status: 'unfinished',
      pid: process.pid,
      machine: machineId(),
    };
    this.save(this.marker);
    this.watch = new SourceWatch(this.config.dir);
    if (this.config.file) this.watch.add([this.config.file]);
  }

  begin(config: FullConfig, suite: Suite): void {
    requireSupported(config.version);
    const { args, configDir, allowDynamic } = this.options;
    const selection = { filters: filtersOf(args), ...(config.shard && { shard: config.shard }) };
    const specs = suite.suites.flatMap(({ suites }) => suites.map(({ title }) => path.resolve(config.rootDir, title)));
    const rules = userConfigOf(config).then(async (user) => {
      const resolved = rulesOf(config, user, configDir);
      const roots = [...new Set(specs)].map((spec) => relativePath(configDir, spec));
      this.watch.add([...roots, ...resolved.globalScripts], resolved.tsconfig);
      // Now, so that the runs it replaces cannot stand in for this one if it dies.
      await this.prune((old) => old.status !== 'unfinished' && supersedes(selection, old), isUnfiltered(selection));
      return resolved;
    });
    // Global setup has run by now, so the listing sees the environment that the specs saw.
    const listing = (allowDynamic ?? this.settings.allowDynamic) ? this.list() : undefined;
    // end() reports a failure; until then it must not count as unhandled.
    rules.catch(() => {});
    this.begun = { config, suite, selection, rules, listing };
  }

  private save(run: Run | UnfinishedRun): void {
    const file = saveRun(this.folder, run);
    if (this.options.handoff) fs.copyFileSync(file, this.options.handoff);
  }

  private prune(goes: (old: Run | UnfinishedRun) => boolean | Promise<boolean>, clearsDamaged: boolean): Promise<void> {
    const { id, configFile } = this.marker;
    return pruneRuns(
      this.folder,
      async (old) => old.id !== id && old.configFile === configFile && goes(old),
      clearsDamaged,
    );
  }

  private async list(): Promise<ListedLeaf[] | undefined> {
    const { listLeaves } = await import('./listing.js');
    return listLeaves({ config: this.config, cwd: process.cwd() }).catch(() => undefined);
  }

  /** Undefined if the run never began; it then stays marked as unfinished. */
  async end(status: FullResult['status']): Promise<Run | undefined> {
    if (!this.begun) return undefined;
    const { config, suite, selection } = this.begun;
    const { args, configDir } = this.options;
    const { pid: _pid, machine: _machine, ...header } = this.marker;
    const run: Run = {
      ...header,
      status,
      rules: await this.begun.rules,
      selection,
      snapshotOption: snapshotOptionOf(args),
      ...(await this.watch.finish()),
      ...resultsOf(config, suite, this.errors, configDir),
      listing: await this.begun.listing,
    };
    const context = { configDir: this.config.dir, isGenerated: this.settings.isGenerated };
    await this.prune((old) => isOutdated(old, run, context), false);
    this.save(run);
    return run;
  }
}
