import { type Lock, withLock } from './lock.js';

/** Runs the tasks that it is given one after another. */
export type Queue = <T>(task: () => Promise<T>) => Promise<T>;

/** With a lock, the tasks of other processes take turns with these too. */
export function createQueue(lock?: Lock): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(lock ? () => withLock(lock, task) : task);
    last = result.catch(() => {});
    return result;
  };
}
