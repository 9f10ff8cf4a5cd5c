import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;
let sliceStart = 0;

/**
 * Runs `step` on each item in turn, and lets the event loop turn every few milliseconds. For small files, synchronous
 * calls in slices are several times faster than the thread pool.
 */
export async function eachPaced<T>(
  items: Iterable<T>,
  step: (item: T) => Promise<void> | void,
  signal?: AbortSignal,
): Promise<void> {
  for (const item of items) {
    signal?.throwIfAborted();
    const pending = step(item);
    if (pending) await pending;
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await setImmediate();
    sliceStart = performance.now();
  }
}
