// What the source of the older version shows about findings that a new baseline entry would accept.
import type { BaselineEntry } from '../model/baseline.js';
import { byFile, groupBy } from '../model/collections.js';
import { textIn } from '../scope/inventory.js';
import type { Change, TestName } from './change.js';
import { mayBeSkipped } from './tests/skips.js';

/** A test that the source does not show cannot be known to be old, once its file has changed. */
export function isNewlyDynamic(test: TestName, change: Change): boolean {
  const isListed = change.keptAs(test) !== undefined || change.isNewOrChanged(test);
  return !isListed && change.before.inventory.sources[test.file] !== change.after.inventory.sources[test.file];
}

/** Gives how many of the older `places` are in a file, or in one with the same text that is gone. */
function counterOf(places: { file: string }[], { before, after }: Change): (file: string) => number {
  const inFile = byFile(places);
  const movedByText = groupBy(places, ({ file }) => (textIn(after, file) === undefined ? [textIn(before, file)] : []));
  return (file) => inFile(file).length + (movedByText.get(textIn(after, file))?.length ?? 0);
}

/** Gives a test of whether the older version already had the finding that an entry accepts. */
export function earlierFindings(
  change: Change,
  wasInLane: (test: TestName) => boolean,
): (entry: BaselineEntry) => boolean {
  const unresolvedIn = counterOf(change.before.inventory.unresolved, change);
  const uncollectedIn = counterOf(change.before.inventory.uncollected, change);

  return ({ kind, file, titlePath, count = 1 }) => {
    // No source shows that a test was flaky.
    if (kind === 'flaky') return false;
    if (kind === 'uncollected-file') return uncollectedIn(file) > 0;
    if (!titlePath) return unresolvedIn(file) >= count;
    const test = { file, titlePath };
    const kept = change.keptAs(test);
    if (!kept) return !change.isNewOrChanged(test) && !isNewlyDynamic(test, change) && unresolvedIn(file) > 0;

    const { before: leaf, differs } = kept;
    if (kind === 'no-project') return leaf.projects.length === 0;
    if (kind === 'no-lane') return !wasInLane(leaf);
    if (kind === 'no-assertion') return differs.length === 0 || change.factsBefore(leaf)?.assertions.length === 0;
    return mayBeSkipped({ leaf, facts: change.factsBefore(leaf) });
  };
}
