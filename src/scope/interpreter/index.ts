import { isOlderThan } from '../../model/versions.js';
import type { PackedCheck } from '../packed-checks.js';
import { load } from './load.js';
import { emptyLoops } from './modules/data-files.js';
import type { LoadPlan } from './modules/loader.js';
import { type Source, Sources } from './modules/sources.js';
import { Survey, type Trial } from './modules/survey.js';
import type { Declaration } from './playwright/declaration.js';
import { lineageOf, listLeaves } from './playwright/leaves.js';
import { Rationing } from './rationing.js';
import type { Interpreter, InterpreterOptions, LeafSwitch, LoadedSpec, SpecReading } from './reading.js';

/** How many times a spec is read again, each time with the npm packages that the last reading turned out to need. */
const MOST_REREADS = 3;

interface LoadWithReading extends LoadedSpec {
  reading: SpecReading;
}

function switchesOf(test: Declaration): LeafSwitch[] {
  return lineageOf(test)
    .flatMap(({ switches }) => switches)
    .map(({ word, site }) => ({
      word,
      site: site && { file: site.source.file, text: site.source.text, node: site.node },
    }));
}

function isBetter(next: SpecReading, best: SpecReading): boolean {
  const gained = next.leaves.length - best.leaves.length;
  return gained > 0 || (gained === 0 && next.unresolved.length < best.unresolved.length);
}

/** `index` gives the checks of a spec that is read, and notes on each leaf which of them it reaches. */
export function createInterpreter(
  options: InterpreterOptions,
  index?: (spec: LoadedSpec) => PackedCheck[],
): Interpreter {
  const isBefore165 = isOlderThan(options.playwrightVersion, 65);
  const sources = new Sources(options);
  const rationing = new Rationing();

  const survey = new Survey(sources, (source): Trial => {
    const { run, isCutShort } = load(source, { sources, rationing, packages: new Set() }, options.env);
    const { registry, loader, changedSharedState } = run;
    const registers = registry.tests.length + registry.unresolved.size + registry.file.modifiers.length > 0;
    return { files: [...loader.filesRead], hasEffects: registers || changedSharedState, isCutShort };
  });

  function readWith(source: Source, plan: LoadPlan): LoadWithReading {
    const { run, failure } = load(source, plan, options.env);
    const { registry, loader } = run;
    if (failure) registry.flag(run.site, failure);
    registry.flagIfEmpty();
    const leaves = listLeaves(registry, isBefore165);
    const unresolved = [...registry.unresolved.values(), ...(plan.data ? emptyLoops(plan.data.blind, registry) : [])];
    const dataFiles = plan.data && [...loader.data.paths];
    const filesRead = [...loader.filesRead, ...(dataFiles ?? [])];
    const reading = { leaves: [...leaves.values()], unresolved, filesRead, ...(dataFiles && { dataFiles }) };
    return { reading, run, tests: leaves };
  }

  /** Files are read only if a registration depends on one. A saved login, say, is no source. */
  function readOnce(source: Source, plan: LoadPlan): LoadWithReading {
    const first = readWith(source, plan);
    const { registry, loader } = first.run;
    if (!registry.wantsData) return first;
    return readWith(source, { ...plan, data: { blind: registry, parserCalls: loader.data.parserCalls } });
  }

  function read(source: Source, traces = false): LoadWithReading {
    const packages = new Set<string>();
    const plan = { sources, survey, rationing, packages, traces };
    let best = readOnce(source, plan);
    let wanted = best.run.registry.wantedPackages;
    const filesRead = new Set(best.reading.filesRead);
    for (let round = 0; round < MOST_REREADS && [...wanted].some((folder) => !packages.has(folder)); round++) {
      for (const folder of wanted) packages.add(folder);
      const next = readOnce(source, plan);
      for (const file of next.reading.filesRead) filesRead.add(file);
      if (isBetter(next.reading, best.reading)) best = next;
      wanted = next.run.registry.wantedPackages;
    }
    return { ...best, reading: { ...best.reading, filesRead: [...filesRead] } };
  }

  function readAndIndex(source: Source): SpecReading {
    const { reading, run, tests } = read(source);
    if (!index) return reading;
    run.loader.finish();
    const checks = index({ run, tests });
    return { ...reading, checks, filesRead: [...new Set([...reading.filesRead, ...run.loader.filesRead])] };
  }

  return {
    readSpec(file) {
      const source = sources.parse(file);
      // Babel's strings are slices that keep the whole file's text alive; a copy lets it go.
      if (!('problem' in source)) return structuredClone(readAndIndex(source));
      const { problem, syntaxErrorAt } = source;
      const at = { file, line: 1, column: 1, ...syntaxErrorAt };
      const site = { at, reason: problem, ...(syntaxErrorAt && { syntaxError: true as const }) };
      return { leaves: [], unresolved: [site], filesRead: [file] };
    },
    traceSpec(file) {
      const source = sources.parse(file);
      if ('problem' in source) return [];
      return [...read(source, true).tests].map(([test, leaf]) => ({ ...leaf, switches: switchesOf(test) }));
    },
    loadSpec(file) {
      const source = sources.parse(file);
      if ('problem' in source) return undefined;
      const { run, tests } = read(source);
      run.loader.finish();
      return { run, tests };
    },
  };
}
