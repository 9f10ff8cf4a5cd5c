import fs from 'node:fs';
import path from 'node:path';
import type { FullConfig, FullResult, Suite, TestError } from '@playwright/test/reporter';
import { type ConfigLocation, type ListingOptions, locateConfig, requireSupported } from '../host/playwright.js';
import { messageOf } from '../model/errors.js';
import type { ListedLeaf, Run, Selection, UnfinishedRun } from '../model/evidence.js';
import { COPY_CONFIG } from '../model/own-files.js';
import type { Rules } from '../model/rules.js';
import type { Lane } from '../model/settings.js';
import { outputsOf, pathsFrom, rulesOf, userConfigOf } from './config-rules.js';
import { evidenceFolder, newMarker, pruneRuns, runFile, saveRun } from './evidence-folder.js';
import { resultsOf } from './executions.js';
import { jobOf, type NearbySettings, nearbySettings, ownFilters } from './job.js';
import { filtersOf, type PlaywrightArgs, snapshotOptionOf } from './playwright-args.js';
import { isSettled, isUnfiltered, machineId, sawOtherSources, supersedes } from './replacement.js';
import { SourceWatch } from './source-watch.js';

interface RecordingOptions {
  /** Asks Playwright for its unfiltered listing. It is handed in, since this layer launches nothing. */
  listLeaves(playwright: ListingOptions, rules: Rules, projects: string[], args: string[]): Promise<Run['listing']>;
  configDir: string;
  args: PlaywrightArgs;
  outputDir?: string;
  allowDynamic?: boolean;
  lane?: string;
  /** A file that gets its own copy of the evidence. */
  handoff?: string;
}

interface Begun {
  config: FullConfig;
  suite: Suite;
  selection: Selection;
  lane?: Lane;
  rules: Promise<Rules>;
  listing?: Promise<ListedLeaf[] | undefined>;
}

/** A setup project writes these anew in each run. */
function storageStatesOf({ projects }: FullConfig, configDir: string): string[] {
  const named = projects.map(({ use }) => use.storageState).filter((state) => typeof state === 'string');
  const files = named.flatMap((file) => [path.resolve(file), path.resolve(configDir, file)]);
  return [...new Set(files)].filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** One run's way from an unfinished marker to complete evidence. */
export class Recording {
  readonly config: ConfigLocation;
  private readonly settings: NearbySettings;
  readonly errors: TestError[] = [];
  /** Why the evidence folder lacks this run. */
  unsaved?: string;
  private readonly folder: string;
  private readonly marker: UnfinishedRun;
  private readonly watch: SourceWatch;
  private begun?: Begun;

  /** Starts before any spec loads, since a spec or a global setup can end the process with code 0. */
  constructor(private readonly options: RecordingOptions) {
    // The config may have changed the current folder, so only the name is taken from the arguments.
    const named = path.basename(options.args.options.get('--config')?.[0] ?? '.');
    const isFile = fs.statSync(path.join(options.configDir, named), { throwIfNoEntry: false })?.isFile();
    this.config = locateConfig(options.configDir, isFile ? named : '.');
    this.settings = nearbySettings(this.config.dir);
    this.folder = evidenceFolder(this.config.dir, options.outputDir);
    this.marker = newMarker(this.config, jobOf(this.settings, options.lane), machineId());
    this.save(this.marker);
    // Whoever made a copy watches it, and reads git in the original.
    this.watch = new SourceWatch(this.config.dir, !this.config.file?.startsWith(COPY_CONFIG));
    if (this.config.file) this.watch.add([this.config.file]);
  }

  begin(config: FullConfig, suite: Suite): void {
    // Playwright has just emptied its output folder, and the evidence folder may be inside it.
    this.save(this.marker);
    const { args, configDir, allowDynamic } = this.options;
    const { job } = this.marker;
    const lane = job?.lane === undefined ? undefined : this.settings.lanes.get(job.lane);
    const own = new Set(ownFilters(lane, args.files));
    const filters = filtersOf(args, config.version).filter((filter) => !own.has(filter));
    const selection = { filters, ...(config.shard && { shard: config.shard }) };
    const specs = suite.suites.flatMap(({ suites }) => suites.map(({ title }) => path.resolve(config.rootDir, title)));
    const rules = userConfigOf(config).then(async (user) => {
      requireSupported(config.version);
      const tsconfig = args.options.get('--tsconfig')?.[0];
      const resolved = rulesOf(config, tsconfig ? { ...user, tsconfig: path.resolve(tsconfig) } : user, configDir);
      const roots = [...new Set(specs)].map(pathsFrom(configDir));
      this.watch.add([resolved.configFile ?? [], roots, resolved.globalScripts].flat(), resolved.tsconfig);
      // Now, so that the runs it replaces cannot stand in for this one if it dies.
      await this.prune(
        (old) => old.status !== 'unfinished' && supersedes({ selection, job }, old, lane),
        isUnfiltered(selection, lane),
      );
      await this.withdrawIfUnsaved();
      return resolved;
    });
    // Global setup has run by now, so the listing sees the environment that the specs saw.
    const lists = allowDynamic ?? this.settings.allowDynamic;
    const listing = lists ? rules.then((known) => this.list(known)).catch(() => undefined) : undefined;
    // end() reports a failure; until then it must not count as unhandled.
    rules.catch(() => {});
    this.begun = { config, suite, selection, lane, rules, listing };
  }

  /** So that the failure still counts if the run is killed. */
  noteFailure(): void {
    if (this.marker.failedIn) return;
    this.marker.failedIn = this.begun?.selection;
    this.save(this.marker);
  }

  /** Dates the evidence after Playwright's own note of this run, so that a newer note is another run's. */
  async close(): Promise<void> {
    const now = new Date(Date.now() + 1);
    // It is gone if it could not be written, or if a run beside this one has replaced it.
    await fs.promises.utimes(runFile(this.folder, this.marker.id), now, now).catch(() => {});
  }

  private save(run: Run | UnfinishedRun): void {
    const text = JSON.stringify(run);
    if (this.options.handoff) fs.writeFileSync(this.options.handoff, text);
    try {
      saveRun(this.folder, run.id, text);
      this.unsaved = undefined;
    } catch (error) {
      this.unsaved = `cannot write evidence to ${this.folder}: ${messageOf(error)}`;
    }
  }

  private async prune(
    goes: (old: Run | UnfinishedRun) => boolean | Promise<boolean>,
    clearsDamaged: boolean,
  ): Promise<void> {
    const { id, configFile } = this.marker;
    await pruneRuns(
      this.folder,
      async (old) => old.id !== id && old.configFile === configFile && goes(old),
      clearsDamaged,
    ).catch((error) => {
      this.unsaved ??= `cannot remove old evidence from ${this.folder}: ${messageOf(error)}`;
    });
  }

  /** No earlier run may stand in for one that left no trace. A full disk still lets them be removed. */
  private async withdrawIfUnsaved(): Promise<void> {
    if (this.unsaved) await this.prune((old) => old.status !== 'unfinished', false);
  }

  private async list(rules: Rules): Promise<ListedLeaf[] | undefined> {
    const { options } = this.options.args;
    const shaping = ['--browser', '--tsconfig'].flatMap(
      (name) => options.get(name)?.map((value) => `${name}=${value}`) ?? [],
    );
    const playwright = { config: this.config, cwd: process.cwd() };
    return this.options.listLeaves(playwright, rules, options.get('--project') ?? [], shaping);
  }

  /** Undefined if the run never began; it then stays marked as unfinished. */
  async end(status: FullResult['status']): Promise<Run | undefined> {
    await this.withdrawIfUnsaved();
    if (!this.begun) return undefined;
    const { config, suite, selection, lane } = this.begun;
    const { args, configDir } = this.options;
    const { pid: _pid, machine: _machine, failedIn: _failedIn, ...header } = this.marker;
    const run: Run = {
      ...header,
      status,
      rules: await this.begun.rules,
      selection,
      outputs: [...outputsOf(config, configDir), ...storageStatesOf(config, configDir)].map(pathsFrom(configDir)),
      snapshotOption: snapshotOptionOf(args),
      ...(await this.watch.finish()),
      ...resultsOf(config, suite, this.errors, configDir),
      listing: await this.begun.listing,
    };
    const others: Run[] = [];
    await this.prune(async (old) => {
      if (old.status === 'unfinished') return false;
      if (await sawOtherSources(run, old, this.config.dir, this.settings.isGenerated)) return true;
      others.push(old);
      return false;
    }, false);
    await this.prune((old) => old.status === 'unfinished' && isSettled(old, run, others, lane), false);
    this.save(run);
    await this.withdrawIfUnsaved();
    return run;
  }
}
