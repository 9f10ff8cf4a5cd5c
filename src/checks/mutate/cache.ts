// Keeps each mutant's outcome for as long as the code and the tests that it rests on stay the same.
import type { Hashes } from '../../model/identity.js';
import type { Leaf } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';
import type { Mutant } from '../../model/mutants.js';
import { hashText } from '../../scope/sources.js';
import type { MutantOutcome } from '../../workspace/mutants/run-mutants.js';

export interface StoredOutcomes {
  /** The digest of all but the specs. A mutant can lead a test into any code, so every outcome rests on all of it. */
  code: string;
  outcomes: Record<string, { noticedBy?: string; ranBy: string[]; reason?: string }>;
}

export interface OutcomeCache {
  /** `reach` are the tests that execute the mutant now. */
  get(mutant: Mutant, reach: Leaf[]): MutantOutcome | undefined;
  set(mutant: Mutant, outcome: MutantOutcome): void;
  stored: StoredOutcomes;
}

function mutantKey({ file, line, column, endLine, endColumn, replacement }: Mutant): string {
  return hashText(JSON.stringify([file, line, column, endLine, endColumn, replacement]));
}

/** `sources` has the hash of each spec. */
export function outcomeCache(earlier: StoredOutcomes | undefined, code: string, sources: Hashes): OutcomeCache {
  const stored = earlier?.code === code ? earlier : { code, outcomes: {} };
  const testKey = (leaf: Leaf): string => hashText(`${leafKey(leaf)} ${sources[leaf.file]}`);
  return {
    stored,
    get(mutant, reach) {
      const kept = stored.outcomes[mutantKey(mutant)];
      if (!kept) return undefined;
      const ranBy = reach.filter((leaf) => kept.ranBy.includes(testKey(leaf)));
      const noticedBy = reach.find((leaf) => testKey(leaf) === kept.noticedBy);
      // One unchanged test that noticed is enough. A survivor must have met every test.
      return noticedBy || ranBy.length === reach.length
        ? { noticedBy, ranBy, reason: noticedBy && kept.reason }
        : undefined;
    },
    set(mutant, { noticedBy, ranBy, reason }) {
      // A survivor with a reason, such as a flaky test, may be noticed the next time.
      if (!noticedBy && reason) return;
      stored.outcomes[mutantKey(mutant)] = {
        noticedBy: noticedBy && testKey(noticedBy),
        ranBy: ranBy.map(testKey),
        reason,
      };
    },
  };
}
