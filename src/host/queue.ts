import pLimit from 'p-limit';
import { type Lock, withLock } from './lock.js';

/** Runs the tasks that it is given one after another. */
export type Queue = <T>(task: () => Promise<T>) => Promise<T>;

/** With a lock, the tasks of other processes take turns with these too. */
export function createQueue(lock?: Lock): Queue {
  const inTurn = pLimit(1);
  return lock ? (task) => inTurn(() => withLock(lock, task)) : inTurn;
}
