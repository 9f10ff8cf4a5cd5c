/** Computes once for each key, also when the result is undefined. */
export function memoize<T>(compute: (key: string) => T, results = new Map<string, T>()): (key: string) => T {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}
