import { escapeRegExp } from '../model/text.js';
import { envFileEntries } from './env-files.js';
import { type Secret, secretsInOptions, secretsInValue } from './secrets.js';

export interface SecretSources {
  /** Any folder of the project. Its `.env` files are read at once. */
  folder: string;
  /** Default: this process's. Only variables with secret-like names count, and passwords in URLs. */
  env?: NodeJS.ProcessEnv;
  /** Variables of `env` that count whatever their names, as those in a `.env` file do. */
  names?: string[];
  /** Objects such as a config's `use`, searched for headers and secret-like names. */
  options?: unknown[];
}

export interface Redactor {
  /** Puts `[NAME]` in the place of each secret. */
  redact(text: string): string;
  /** Redacts each string in JSON data, and keeps its shape. */
  redactData<T>(data: T): T;
  /** The credentials that the text holds, in any spelling. */
  secretsIn(text: string): Secret[];
}

/** A shorter value also occurs by chance inside words, numbers and encoded data. */
const DISTINCT_LENGTH = 8;

/** Inside longer data, as in a Basic header, a value has one of three encodings, whose ends depend on its neighbours. */
function base64Spellings(value: string): string[] {
  const bytes = Buffer.from(value);
  const whole = bytes.toString('base64');
  if (bytes.length < DISTINCT_LENGTH) return bytes.length < 6 ? [] : [whole];
  const middles = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  return [whole, ...middles, ...middles.map((middle) => middle.replaceAll('+', '-').replaceAll('/', '_'))];
}

function spellingsOf(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inForm = new URLSearchParams({ '': value }).toString().slice(1);
  // Through bytes, since the URL encoders throw on half a surrogate pair.
  const wellFormed = Buffer.from(value).toString();
  const inUrl = [inForm, encodeURIComponent(wellFormed), encodeURI(wellFormed)];
  return [value, inJson(value), inJson(inJson(value)), ...inUrl, ...base64Spellings(value)];
}

function patternOf(spelling: string): string {
  const exact = escapeRegExp(spelling);
  if (spelling.length >= DISTINCT_LENGTH) return exact;
  // An escape such as \n, %20 or a colour code ends in a letter or digit, and is still no part of a word.
  return `(?<=^|[^A-Za-z\\d]|\\\\[nrt]|%[\\dA-F]{2}|\\dm)${exact}(?![A-Za-z\\d])`;
}

function secretsOf({ folder, env = process.env, names = [], options = [] }: SecretSources): Secret[] {
  const declared = envFileEntries(folder);
  // A loader may have expanded a file's value, or CI may have set another.
  const current = [...names, ...declared.map(([name]) => name)].map((name) => [name, env[name] ?? ''] as const);
  return [
    ...[...declared, ...current].flatMap(([name, value]) => secretsInValue(name, value)),
    ...[env, ...options].flatMap((each) => secretsInOptions(each)),
  ];
}

export function createRedactor(sources: SecretSources): Redactor {
  const bySpelling = new Map<string, Secret>();
  for (const secret of secretsOf(sources)) {
    for (const spelling of spellingsOf(secret.value)) {
      if (!bySpelling.get(spelling)?.isCredential) bySpelling.set(spelling, secret);
    }
  }
  // Longest first, so that a secret which starts with another is hidden whole.
  const spellings = [...bySpelling.keys()].sort((a, b) => b.length - a.length);
  const anySecret = new RegExp(spellings.map(patternOf).join('|') || '(?!)', 'g');
  const redact = (text: string): string => text.replace(anySecret, (found) => `[${bySpelling.get(found)?.name}]`);
  return {
    redact,
    redactData: (data) =>
      JSON.parse(JSON.stringify(data), (_key, value) => (typeof value === 'string' ? redact(value) : value)),
    secretsIn: (text) => {
      const found = spellings.filter((each) => text.includes(each) && new RegExp(patternOf(each)).test(text));
      return [...new Set(found.flatMap((each) => bySpelling.get(each) ?? []))].filter((each) => each.isCredential);
    },
  };
}

/** Reads no file until there is a text to redact, so that a passing run pays nothing. */
export function lazyRedact(sources: SecretSources): Redactor['redact'] {
  let redactor: Redactor | undefined;
  return (text) => {
    redactor ??= createRedactor(sources);
    return redactor.redact(text);
  };
}
