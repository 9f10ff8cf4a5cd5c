import type { Skip } from '../../scope/bodies/facts.js';
import type { Pair, ReadTest } from './suite.js';

export interface Loss {
  cause: string;
  detail?: string;
}

/** A test that returns early, skips a step or clears its errors passes, so none of these is a skip that a run would show. */
export function mayBeSkipped({ leaf, facts }: ReadTest): boolean {
  return Boolean(
    leaf.parked || leaf.expectsFailure || facts?.skips.some(({ word }) => /^(skip|fixme|fail)$/.test(word)),
  );
}

/** `known` already applied whenever `skip` does. */
function covers(known: Skip, skip: Skip): boolean {
  return (known.word !== 'fail' || skip.word === 'fail') && known.when.every((part) => skip.when.includes(part));
}

function skipsOf({ leaf, facts }: ReadTest): Skip[] {
  const declared = [leaf.parked, leaf.expectsFailure && 'fail'].flatMap((word) => (word ? [{ word, when: [] }] : []));
  return [...declared, ...(facts?.skips ?? [])];
}

function causeOf({ word, when }: Skip): string {
  if (word === 'return') return 'It now returns early';
  if (word === 'overrule') return 'It now overwrites its own status or errors';
  if (word === 'step.skip') return 'It now skips a step';
  return `It is now marked ${word}${when.length > 0 ? ' under a condition' : ''}`;
}

/** The ways to end unproven that a test did not have before. */
export function newSkipsOf({ base, head }: Pair): Loss[] {
  const known = skipsOf(base);
  return skipsOf(head)
    .filter((skip) => !known.some((each) => covers(each, skip)))
    .map((skip) => ({
      cause: causeOf(skip),
      ...(skip.when.length > 0 && { detail: `When ${skip.when.join(' && ')}` }),
    }));
}
