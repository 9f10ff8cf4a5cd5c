import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { ROUNDS, SEED } from '../../support/seeds.js';

export const sample = <T>(arbitrary: fc.Arbitrary<T>, count: number) =>
  fc.sample(arbitrary, { seed: SEED, numRuns: Math.ceil(count * ROUNDS), unbiased: true });

/** Data to bytes and back. A blob's data is its list of events. */
export const json = {
  read: (bytes) => JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)),
  write: (data) => Buffer.from(JSON.stringify(data)),
};
export const blob = {
  read: (bytes) =>
    Buffer.from(unzipSync(bytes)['report.jsonl'])
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  write: (events) =>
    Buffer.from(
      zipSync(
        { 'report.jsonl': Buffer.from(events.map((event) => JSON.stringify(event)).join('\n')) },
        { mtime: '2020-01-01T00:00' },
      ),
    ),
};

const isContainer = (value) => typeof value === 'object' && value !== null;

/** Every field and item at any depth. Its shape is its path with `*` for an index, or with a blob event's name. */
export function partsOf(data, path: (string | number)[] = [], shape: string[] = []) {
  if (!isContainer(data)) return [];
  return (Array.isArray(data) ? [...data.entries()] : Object.entries<typeof data>(data)).flatMap(([key, value]) => {
    const [inner, names] = [
      [...path, key],
      [...shape, typeof key === 'number' ? (value?.method ?? '*') : key],
    ];
    return [{ path: inner, shape: names.join(' '), value }, ...partsOf(value, inner, names)];
  });
}

export function applied(data, { path, how, to }: { path; how; to? }) {
  const copy = structuredClone(data);
  const [parent, key] = [path.slice(0, -1).reduce((inner, step) => inner[step], copy), path.at(-1)];
  if (how === 'duplicate') parent.splice(key, 0, parent[key]);
  else if (how === 'rename') {
    Object.defineProperty(parent, to, { value: parent[key], enumerable: true, configurable: true });
    delete parent[key];
  } else if (how !== 'drop') parent[key] = to;
  else if (Array.isArray(parent)) parent.splice(key, 1);
  else delete parent[key];
  return copy;
}

const JUNK = [null, true, 0, -1, 1.5, 1e9, '', 'x', '(', '__proto__', 'constructor', [], {}, [[]], [null], { x: 1 }];
const STATUSES = ['passed', 'failed', 'skipped', 'timedOut', 'interrupted', 'flaky', 'expected', 'unexpected'];

/** Values that the field could really have: those of its namesakes, and near ones. */
function labelsFor({ shape, value }, parts) {
  const namesakes = parts.filter((other) => other.shape === shape).map((other) => other.value);
  if (/status$/i.test(shape)) return STATUSES;
  if (typeof value === 'number') return [...namesakes, value + 1, value - 1];
  return typeof value === 'boolean' ? [!value] : [...namesakes, `${value}x`];
}

/** A change to one part of `data`. Each shape is as likely as another, however many parts have it. */
export function partChange(data, ways = ['drop', 'duplicate', 'relabel', 'corrupt']) {
  const parts = partsOf(data);
  return fc
    .constantFrom(...new Set(parts.map(({ shape }) => shape)))
    .chain((shape) => fc.constantFrom(...parts.filter((part) => part.shape === shape)))
    .chain((part) => {
      const isItem = typeof part.path.at(-1) === 'number';
      const values = {
        drop: [undefined],
        duplicate: isItem ? [undefined] : [],
        rename: isItem ? [] : ['__proto__', 'constructor', 'toString', ''],
        relabel: isContainer(part.value) ? [] : labelsFor(part, parts),
        corrupt: JUNK,
      };
      const changes = ways.map((how) =>
        values[how].filter((to) => !isDeepStrictEqual(to, part.value)).map((to) => ({ ...part, how, to })),
      );
      return fc.oneof(...changes.filter(({ length }) => length > 0).map((some) => fc.constantFrom(...some)));
    });
}

/** The bytes cut short, or with one bit flipped. */
export function damaged(bytes: Buffer) {
  const offset = fc.nat(bytes.length - 1);
  return fc.oneof(
    offset.map((end) => bytes.subarray(0, end)),
    fc.tuple(offset, fc.nat(7)).map(([at, bit]) => Buffer.from(bytes.with(at, bytes[at] ^ (1 << bit)))),
  );
}

/** What damaged bytes did to the data, as a change. */
export function effectOf(bytes: Buffer, format, data) {
  let now: unknown;
  try {
    now = format.read(bytes);
  } catch {
    return { how: 'corrupt', path: [], shape: 'file' };
  }
  const at = (path) => path.reduce((inner, step) => inner?.[step], now);
  const part = partsOf(data).find(({ path, value }) =>
    isContainer(value) ? !isContainer(at(path)) : at(path) !== value,
  );
  if (!part) return { how: 'rewrite', path: [], shape: 'file' };
  return { ...part, how: at(part.path) === undefined ? 'drop' : 'relabel', to: at(part.path) };
}
