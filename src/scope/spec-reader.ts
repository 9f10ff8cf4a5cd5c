import type { Interpreter, InterpreterOptions, SpecReading } from './interpreter/reading.js';
import { memoize } from './memo.js';
import type { Resolver } from './modules/resolver-types.js';
import { hashText } from './sources.js';

/** All that the interpreter learned from one file. While it holds, so does every reading made from it. */
interface ModuleFacts {
  hash: string | null;
  isEsm: boolean;
  imports: [specifier: string, via: 'import' | 'require', file: string | null][];
}

export interface StoredReadings {
  /** A hash of the inputs that are not files. */
  conditions: string;
  modules: Record<string, ModuleFacts>;
  readings: Record<string, SpecReading>;
}

export interface SpecReader {
  read(file: string): Promise<SpecReading>;
  /** What to keep for the next run. Undefined if nothing new was read. */
  toStore(): StoredReadings | undefined;
}

export const loadInterpreter = (): Promise<typeof import('./interpreter/index.js')> => import('./interpreter/index.js');

/** Reads specs with the interpreter, which it loads only when a stored reading is missing or out of date. */
export function createSpecReader(
  options: InterpreterOptions,
  hashOf: (file: string) => string | null,
  stored: StoredReadings | undefined,
): SpecReader {
  const { tree, resolver, playwrightVersion, env = {} } = options;
  const conditions = hashText(JSON.stringify([playwrightVersion, Object.entries(env).sort()]));
  const previous = stored?.conditions === conditions ? stored : undefined;
  const fresh = new Map<string, SpecReading>();
  let interpreter: Interpreter | undefined;

  const unchangedFacts = memoize((file): ModuleFacts | undefined => {
    const facts = previous?.modules[file];
    const holds =
      facts?.hash === hashOf(file) &&
      facts.isEsm === resolver.isEsm(file) &&
      facts.imports.every(([specifier, via, found]) => found === (resolver.resolve(specifier, file, via) ?? null));
    return holds ? facts : undefined;
  });
  const factsOf = memoize(
    (file): ModuleFacts => unchangedFacts(file) ?? { hash: hashOf(file), isEsm: resolver.isEsm(file), imports: [] },
  );

  // The interpreter shares modules between specs, so resolutions are recorded by importer and not by spec.
  const recordingResolver: Resolver = {
    isEsm: resolver.isEsm,
    resolve(specifier, importer, via) {
      const found = resolver.resolve(specifier, importer, via);
      const { imports } = factsOf(importer);
      if (!imports.some((known) => known[0] === specifier && known[1] === via))
        imports.push([specifier, via, found ?? null]);
      return found;
    },
  };

  function known(file: string): SpecReading | undefined {
    const reading = previous?.readings[file];
    return fresh.get(file) ?? (reading?.filesRead.every(unchangedFacts) ? reading : undefined);
  }

  return {
    async read(spec) {
      const file = tree.realPath(spec);
      const reused = known(file);
      if (reused) return reused;
      interpreter ??= (await loadInterpreter()).createInterpreter({ ...options, resolver: recordingResolver });
      const reading = interpreter.readSpec(file);
      fresh.set(file, reading);
      return reading;
    },
    toStore() {
      if (fresh.size === 0) return undefined;
      const next: StoredReadings = { conditions, modules: {}, readings: {} };
      for (const spec of [...Object.keys(previous?.readings ?? {}), ...fresh.keys()]) {
        const reading = known(spec);
        if (!reading) continue;
        next.readings[spec] = reading;
        for (const file of reading.filesRead) next.modules[file] = factsOf(file);
      }
      return next;
    },
  };
}
