import type { Interpreter, InterpreterOptions, SpecReading } from './interpreter/reading.js';
import { memoize } from './memo.js';
import { hashText } from './sources.js';

/** Whatever the interpreter asks about a project, other than a file's text. */
type Lookup = ['resolve', string, string, 'import' | 'require'] | ['isEsm' | 'kind', string];

export interface StoredReadings {
  /** A hash of the inputs that are not files. */
  conditions: string;
  /**
   * Answers by JSON-encoded `Lookup`. The interpreter shares them between specs, so if one changes, as when a new file
   * shadows an import, every reading is dropped.
   */
  answers: Record<string, unknown>;
  hashes: Record<string, string | null>;
  readings: Record<string, SpecReading>;
}

export interface SpecReader {
  read(file: string): Promise<SpecReading>;
  /** What to keep for the next run. Undefined if nothing new was read. */
  toStore(): StoredReadings | undefined;
}

function answer({ tree, resolver }: InterpreterOptions, lookup: Lookup): unknown {
  if (lookup[0] === 'resolve') return resolver.resolve(lookup[1], lookup[2], lookup[3]) ?? null;
  return lookup[0] === 'isEsm' ? resolver.isEsm(lookup[1]) : (tree.kind(lookup[1]) ?? null);
}

function recording(options: InterpreterOptions, answers: StoredReadings['answers']): InterpreterOptions {
  function ask<T>(...lookup: Lookup): T {
    const result = answer(options, lookup);
    answers[JSON.stringify(lookup)] = result;
    return (result ?? undefined) as T;
  }
  return {
    ...options,
    tree: { ...options.tree, kind: (file) => ask('kind', file) },
    resolver: {
      resolve: (specifier, importer, via) => ask('resolve', specifier, importer, via),
      isEsm: (file) => ask('isEsm', file),
    },
  };
}

/** Reads specs with the interpreter, which it loads only when a stored reading is missing or out of date. */
export function createSpecReader(
  options: InterpreterOptions,
  stored?: StoredReadings,
  knownHashes?: Map<string, string>,
): SpecReader {
  const conditions = hashText(JSON.stringify([options.playwrightVersion, Object.entries(options.env ?? {}).sort()]));
  const holds =
    stored?.conditions === conditions &&
    Object.entries(stored.answers).every(([lookup, result]) => answer(options, JSON.parse(lookup)) === result);
  const previous: Omit<StoredReadings, 'conditions'> = holds ? stored : { answers: {}, hashes: {}, readings: {} };
  const answers = { ...previous.answers };
  const fresh = new Map<string, SpecReading>();
  const hashOf = memoize((file) => {
    const text = options.tree.readText(file);
    return text === undefined ? null : (knownHashes?.get(file) ?? hashText(text));
  });
  let interpreter: Interpreter | undefined;

  function known(spec: string): SpecReading | undefined {
    const old = previous.readings[spec];
    return (
      fresh.get(spec) ?? (old?.filesRead.every((file) => previous.hashes[file] === hashOf(file)) ? old : undefined)
    );
  }

  return {
    async read(file) {
      const spec = options.tree.realPath(file);
      const reused = known(spec);
      if (reused) return reused;
      interpreter ??= (await import('./interpreter/index.js')).createInterpreter(recording(options, answers));
      const reading = interpreter.readSpec(spec);
      fresh.set(spec, reading);
      return reading;
    },
    toStore() {
      if (fresh.size === 0) return undefined;
      const next: StoredReadings = { conditions, answers, hashes: {}, readings: {} };
      for (const spec of [...Object.keys(previous.readings), ...fresh.keys()]) {
        const reading = known(spec);
        if (!reading) continue;
        next.readings[spec] = reading;
        for (const file of reading.filesRead) next.hashes[file] = hashOf(file);
      }
      return next;
    },
  };
}
