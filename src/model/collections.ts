/** The items under each of their keys, in order. An item may have several keys, or none. */
export function groupBy<T, K>(items: Iterable<T>, keysOf: (item: T) => K[]): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

/** One item for each key: the last, in the place of the first. */
export function distinct<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Gives the items of one file without a search. */
export function byFile<T extends { file: string }>(items: T[]): (file: string) => T[] {
  const groups = groupBy(items, ({ file }) => [file]);
  return (file) => groups.get(file) ?? [];
}

/** Computes once for each key, also when the result is undefined. */
export function memoize<T>(compute: (key: string) => T, results = new Map<string, T>()): (key: string) => T {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}
