import { memoize } from '../model/collections.js';
import type { Interpreter, InterpreterOptions, SpecReading } from './interpreter/reading.js';
import type { Via } from './modules/resolver-types.js';
import { hashText } from './sources.js';

/** What the interpreter asks about a file, other than its text. */
type Question = 'isEsm' | `${Via} ${string}`;
type Answers = Partial<Record<Question, string | boolean | null>>;

export interface StoredReadings {
  /** A hash of the inputs that are not files. */
  conditions: string;
  /** What was at the paths that the interpreter only looked for. If one changes, every reading is dropped. */
  kinds: Record<string, string | null>;
  /** A reading holds while each file that it read has this hash and gives these answers. */
  files: Record<string, { hash: string | null; answers: Answers }>;
  readings: Record<string, SpecReading>;
}

export interface SpecReader {
  read(file: string): Promise<SpecReading>;
  /** What to keep for the next run. Undefined if nothing new was read. */
  toStore(): StoredReadings | undefined;
}

function answer({ resolver }: InterpreterOptions, file: string, question: string): string | boolean | null {
  if (question === 'isEsm') return resolver.isEsm(file);
  const via = question.startsWith('import') ? 'import' : 'require';
  return resolver.resolve(question.slice(via.length + 1), file, via) ?? null;
}

function recording(
  options: InterpreterOptions,
  kinds: StoredReadings['kinds'],
  answersAbout: (file: string) => Answers,
): InterpreterOptions {
  function ask<T>(file: string, question: Question): T {
    const result = answer(options, file, question);
    answersAbout(file)[question] = result;
    return (result ?? undefined) as T;
  }
  function kind(file: string): 'file' | 'directory' | undefined {
    const result = options.tree.kind(file);
    kinds[file] = result ?? null;
    return result;
  }
  return {
    ...options,
    tree: { ...options.tree, kind },
    resolver: {
      resolve: (specifier, importer, via) => ask(importer, `${via} ${specifier}`),
      isEsm: (file) => ask(file, 'isEsm'),
    },
  };
}

/** Reads specs with the interpreter, which it loads only when a stored reading is missing or out of date. */
export function createSpecReader(
  options: InterpreterOptions,
  stored?: StoredReadings,
  knownHashes?: Map<string, string>,
): SpecReader {
  const { tree, playwrightVersion, env = {}, checks = false } = options;
  const conditions = hashText(JSON.stringify([playwrightVersion, Object.entries(env).sort(), checks]));
  const holds =
    stored?.conditions === conditions &&
    Object.entries(stored.kinds).every(([file, kind]) => (tree.kind(file) ?? null) === kind);
  const previous: Omit<StoredReadings, 'conditions'> = holds ? stored : { kinds: {}, files: {}, readings: {} };
  const kinds = { ...previous.kinds };
  const fresh = new Map<string, SpecReading>();
  const hashOf = memoize((file) => {
    const text = tree.readText(file);
    if (text === undefined && tree.kind(file) === 'directory') return hashText(JSON.stringify(tree.list(file)));
    return text === undefined ? null : (knownHashes?.get(file) ?? hashText(text));
  });
  const isAsStored = memoize((file) => {
    const old = previous.files[file];
    return (
      old?.hash === hashOf(file) &&
      Object.entries(old.answers).every(([question, result]) => answer(options, file, question) === result)
    );
  });
  const answersAbout = memoize((file): Answers => (isAsStored(file) ? { ...previous.files[file]?.answers } : {}));
  let interpreter: Interpreter | undefined;
  let upToDate: StoredReadings | undefined;

  function known(spec: string): SpecReading | undefined {
    const old = previous.readings[spec];
    return fresh.get(spec) ?? (old?.filesRead.every((file) => isAsStored(file)) ? old : undefined);
  }

  return {
    async read(file) {
      const spec = tree.realPath(file);
      const reused = known(spec);
      if (reused) return reused;
      if (!interpreter) {
        const create = checks
          ? (await import('./bodies/index.js')).createIndexer
          : (await import('./interpreter/index.js')).createInterpreter;
        interpreter = create(recording(options, kinds, answersAbout));
      }
      const reading = interpreter.readSpec(spec);
      fresh.set(spec, reading);
      upToDate = undefined;
      return reading;
    },
    toStore() {
      if (fresh.size === 0 || upToDate) return upToDate;
      const next: StoredReadings = { conditions, kinds, files: {}, readings: {} };
      for (const spec of [...Object.keys(previous.readings), ...fresh.keys()]) {
        const reading = known(spec);
        if (!reading) continue;
        next.readings[spec] = reading;
        for (const file of reading.filesRead) next.files[file] ??= { hash: hashOf(file), answers: answersAbout(file) };
      }
      upToDate = next;
      return next;
    },
  };
}
