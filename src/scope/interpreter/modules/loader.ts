import path from 'node:path';
import { isScript } from '../../../model/paths.js';
import type { Via } from '../../modules/resolver-types.js';
import { fromHost } from '../builtins/host-values.js';
import { builtinModule } from '../builtins/node-modules.js';
import { hoistBlock, hoistVars } from '../language/hoisting.js';
import { executeAll } from '../language/statements.js';
import {
  createPlaywrightModule,
  createUnitTestModule,
  isPlaywrightEntry,
  isPlaywrightSpecifier,
} from '../playwright/api.js';
import type { Rationing } from '../rationing.js';
import { current } from '../runtime/current.js';
import { landing, mayThrow, speculateEach } from '../runtime/doubt.js';
import { getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { Unknown } from '../runtime/unknown.js';
import { Obj, objectOf, type Value } from '../runtime/values.js';
import { DataFiles, type DataPlan } from './data-files.js';
import { isElided, isForEffects, type ModuleRequest, requestsOf } from './imports.js';
import { link, linkStars, pickExport } from './linking.js';
import { packageFolderOf, type Source, type Sources } from './sources.js';
import type { Survey } from './survey.js';

export interface LoadPlan {
  sources: Sources;
  /** Without it, no import is loaded before its value is needed. */
  survey?: Survey;
  rationing: Rationing;
  /** Loads every local import up front, as Node does. */
  eager?: boolean;
  /** Notes where each modifier is picked. `test.skip` is then a new function at each read. */
  traces?: boolean;
  /** Folders of the npm packages to interpret, besides those that depend on Playwright. */
  packages: ReadonlySet<string>;
  /** Without it, what files hold is unknown. */
  data?: DataPlan;
}

/** A postponed module would now see changes made since the moment when it really loads. */
export class LoadedTooLate extends Error {}

/** What it costs to look everywhere for a module. */
const SEARCH_STEPS = 1000;

const USES_PLAYWRIGHT = /^(@playwright\/(test|experimental-ct-.*)|playwright)$/;

/** The modules of one run. */
export class Loader {
  readonly filesRead = new Set<string>();
  readonly data: DataFiles;
  /** CommonJS `module` objects, by file. */
  private readonly modules = new Map<string, Obj>();
  private playwright?: Obj;

  constructor(
    private readonly run: DryRun,
    readonly entry: Source,
    readonly process: Obj,
    private plan: LoadPlan,
  ) {
    this.data = new DataFiles(run, plan.sources.options.tree, entry.file, plan.data);
  }

  get hasLoadedPlaywright(): boolean {
    return this.playwright !== undefined;
  }

  /** The file has loaded. Test bodies run after every import, so a module that they need is never too late. */
  finish(): void {
    this.plan = { ...this.plan, survey: undefined };
  }

  /** Runs a module's top level. */
  execute(source: Source): Obj {
    const { run } = this;
    const { site } = run;
    const { file } = current.moment;
    current.moment = { order: current.moment.order, file: source.file };
    try {
      const exports = new Obj();
      const module = objectOf({ exports });
      module.open = new Unknown('a property of `module`');
      this.modules.set(source.file, module);
      this.filesRead.add(source.file);
      const scope = link(run, source, module, exports);
      const { body } = source.program;
      hoistVars(body, scope);
      hoistBlock(run, body, scope);
      for (const request of requestsOf(source))
        if (this.mustLoadNow(request, source) && !isElided(request, source)) this.loadRequest(request, source, false);
      linkStars(run, source, exports);
      landing(
        run,
        ({ type }) => type === 'return',
        () => executeAll(run, body, scope),
      );
      run.site = site;
      return module;
    } finally {
      current.moment = { order: current.moment.order, file };
    }
  }

  /** An import with effects cannot wait until its value is needed. */
  private mustLoadNow(request: ModuleRequest, source: Source): boolean {
    const { sources, survey, eager = false } = this.plan;
    const specifier = request.source.value;
    if (!survey || isPlaywrightSpecifier(specifier) || builtinModule(this.run, specifier)) return false;
    const file = sources.options.resolver.resolve(specifier, source.file, 'import');
    if (!file || !isScript(file) || packageFolderOf(file)) return isForEffects(request);
    const { moment } = current;
    const { files, hasEffects } = survey.reachOf(file);
    current.moment = moment;
    for (const read of files) this.filesRead.add(read);
    return hasEffects || eager;
  }

  private loadRequest(request: ModuleRequest, importer: Source, isPostponed: boolean): Value {
    this.run.site = { node: request, source: importer };
    return this.load(request.source.value, importer.file, 'import', isPostponed);
  }

  /** Loads what an `import` statement names, as if that had happened before the importer's first line. */
  import(request: ModuleRequest, importer: Source): Value {
    const { run } = this;
    const { doubts, catchMark, loopDepth, site } = run;
    const { moment } = current;
    const { suite } = run.registry;
    Object.assign(run, { doubts: [], catchMark: undefined, loopDepth: 0 });
    run.registry.suite = run.registry.file;
    current.moment = { order: 0, file: moment.file };
    try {
      const exports = this.loadRequest(request, importer, true);
      run.site = site;
      return exports;
    } finally {
      Object.assign(run, { doubts, catchMark, loopDepth });
      run.registry.suite = suite;
      current.moment = moment;
    }
  }

  /** `import()`. Only an `await` at the top level is sure to see it done before Playwright moves on. */
  importLater(specifier: Value, scope: Scope, isAwaited: boolean): Value {
    const { run } = this;
    const load = (): Value => pickExport(run, this.require(specifier, scope.source.file, 'import'), '*', scope.source);
    if (isAwaited && !scope.inFunction) return load();
    const cause = run.unknown('when a dynamic import settles');
    return speculateEach(run, cause, [load])[0] ?? cause;
  }

  require(specifier: Value, importer: string, via: Via = 'require'): Value {
    if (typeof specifier === 'string') return this.load(specifier, importer, via);
    const { run } = this;
    const cause = specifier instanceof Unknown ? specifier : run.unknown('a specifier that is not a string');
    return this.missing(`a module chosen by ${cause.reason}`);
  }

  private load(specifier: string, importer: string, via: Via, isPostponed = false): Value {
    const { run, plan } = this;
    if (plan.sources.options.unitTests && /^(vitest|@jest\/globals)$/.test(specifier)) return createUnitTestModule();
    const builtin = builtinModule(run, specifier);
    if (builtin) return builtin;
    if (specifier === 'playwright-bdd') return this.bddModule(importer);
    const file = isPlaywrightSpecifier(specifier)
      ? undefined
      : plan.sources.options.resolver.resolve(specifier, importer, via);
    if (isPlaywrightSpecifier(specifier) || (file && isPlaywrightEntry(file))) {
      this.playwright ??= createPlaywrightModule();
      return this.playwright;
    }
    if (!file) {
      run.spend(SEARCH_STEPS + specifier.length);
      return this.unreadable(specifier, 'it cannot be found');
    }
    const loaded = this.modules.get(file);
    if (loaded) return getProperty(run, loaded, 'exports');
    const folder = packageFolderOf(file);
    if (folder && folder !== packageFolderOf(importer) && !this.shouldInterpret(folder))
      return new Unknown(`the package '${specifier}'`, run.site, { kind: 'package', folder });
    if (file.endsWith('.json')) return this.loadJson(specifier, file);
    if (!isScript(file)) return run.unknown(`the file '${specifier}'`);
    this.filesRead.add(file);
    const source = plan.sources.module(file);
    if ('problem' in source) return this.unreadable(specifier, source.problem);
    if (isPostponed && !folder && run.changedSharedState && plan.survey && !plan.eager) throw new LoadedTooLate();
    return getProperty(run, this.execute(source), 'exports');
  }

  /** Its `test` is Playwright's with more fixtures. The rest defines steps, and does not load without the config. */
  private bddModule(importer: string): Obj {
    const test = getProperty(this.run, this.load('@playwright/test', importer, 'import'), 'test');
    const open = new Unknown("the package 'playwright-bdd'", undefined, { kind: 'runner' });
    return Object.assign(objectOf({ test }), { open });
  }

  private loadJson(specifier: string, file: string): Value {
    this.filesRead.add(file);
    const json = this.plan.sources.json(file);
    if ('problem' in json) return this.unreadable(specifier, json.problem);
    const { moment } = current;
    current.moment = { order: 0, file };
    const exports = fromHost(this.run, json.data, false);
    this.modules.set(file, objectOf({ exports }));
    current.moment = moment;
    return exports;
  }

  private unreadable(specifier: string, problem: string): Unknown {
    return this.missing(`the import '${specifier}': ${problem}`);
  }

  private missing(reason: string): Unknown {
    const exports = new Unknown(reason, this.run.site, { kind: 'missing' });
    this.run.registry.noteImportedCall(exports, false);
    mayThrow(this.run, exports);
    return exports;
  }

  private shouldInterpret(folder: string): boolean {
    if (/node_modules[\\/]playwright(-core)?$/.test(folder)) return false;
    if (this.plan.packages.has(folder)) return true;
    const file = path.join(folder, 'package.json');
    this.filesRead.add(file);
    const manifest = this.plan.sources.json(file);
    const { dependencies, peerDependencies } = Object('data' in manifest ? manifest.data : undefined);
    return Object.keys({ ...dependencies, ...peerDependencies }).some((name) => USES_PLAYWRIGHT.test(name));
  }
}
