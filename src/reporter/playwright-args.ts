import type { Selection } from '../model/evidence.js';
import { isOlderThan } from '../model/versions.js';

type Arity = 'none' | 'one' | 'optional' | 'many';

const FILTERS: Record<string, Arity> = {
  '--grep': 'one',
  '--grep-invert': 'one',
  '--project': 'many',
  '--browser': 'one',
  '--last-failed': 'none',
  '--only-changed': 'optional',
  '--test-list': 'one',
  '--test-list-invert': 'one',
  '--repeat-each': 'one',
  '--no-deps': 'none',
};

const WITH_VALUE =
  'add-reporter config global-timeout last-failed-file max-failures output reporter retries run-agents shard timeout ' +
  'trace tsconfig ui-host ui-port update-source-method workers';

/** The value of an option that is missing here reads as a file filter, which errs on the safe side. */
const ARITIES: Record<string, Arity> = {
  ...Object.fromEntries(WITH_VALUE.split(' ').map((name) => [`--${name}`, 'one'])),
  ...FILTERS,
  '--update-snapshots': 'optional',
  '--debug': 'optional',
  '--shuffle': 'optional',
};

const SHORT: Record<string, string> = {
  c: '--config',
  g: '--grep',
  G: '--grep-invert',
  j: '--workers',
  u: '--update-snapshots',
};

export interface PlaywrightArgs {
  /** The values of each option that was given, by its long name. */
  options: Map<string, string[]>;
  files: string[];
  /** The words after `--`. */
  custom: string[];
}

function splitOption(word: string): [name: string, attached: string | undefined] {
  if (word.startsWith('--')) {
    const at = word.indexOf('=');
    return at < 0 ? [word, undefined] : [word.slice(0, at), word.slice(at + 1)];
  }
  // -x takes no value, so another short option can follow it in the same word.
  const letters = word.slice(1).replace(/^x+(?=.)/, '');
  return [SHORT[letters.charAt(0)] ?? word, letters.slice(1) || undefined];
}

/** Reads the words after `playwright test`. No reporter hook says which filters a run was given. */
export function parsePlaywrightArgs(words: string[]): PlaywrightArgs {
  const args: PlaywrightArgs = { options: new Map(), files: [], custom: [] };
  const rest = [...words];
  const valueFollows = (): boolean => rest.length > 0 && !rest[0]?.startsWith('-');
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') args.custom.push(...rest.splice(0));
    else if (!word.startsWith('-')) args.files.push(word);
    else {
      const [name, attached] = splitOption(word);
      const arity = ARITIES[name] ?? 'none';
      const values = arity === 'many' ? (args.options.get(name) ?? []) : [];
      if (attached !== undefined) values.push(attached);
      else if (arity === 'one' || (arity === 'optional' && valueFollows())) values.push(...rest.splice(0, 1));
      else while (arity === 'many' && valueFollows()) values.push(...rest.splice(0, 1));
      args.options.set(name, values);
    }
  }
  return args;
}

/** Before 1.61, the words after `--` filter files too. Without a version they are taken to. */
export function filtersOf({ options, files, custom }: PlaywrightArgs, version?: string): Selection['filters'] {
  const given = [...options].filter(([name]) => name in FILTERS);
  const words = given.flatMap(([name, values]) => (values.length > 0 ? values.map((v) => `${name}=${v}`) : [name]));
  return [...new Set([...words, ...files, ...(version && !isOlderThan(version, 61) ? [] : custom)])].sort();
}

/** The option, if any, under which a snapshot comparison cannot fail. */
export function snapshotOptionOf({ options }: PlaywrightArgs): string | undefined {
  if (options.has('--ignore-snapshots')) return '--ignore-snapshots';
  const mode = options.get('--update-snapshots');
  return mode && mode[0] !== 'none' && mode[0] !== 'default' ? '--update-snapshots' : undefined;
}
