import type { Inventory } from '../../model/inventory.js';
import type { Problem } from '../problem.js';

/** What the source alone shows: tests that cannot be listed, and spec files that nothing collects. */
export function sourceGaps({ unresolved, uncollected }: Inventory): Problem[] {
  return [
    ...unresolved.map(
      ({ reason, syntaxError, ...place }): Problem => ({
        kind: syntaxError ? 'syntax-error' : 'unresolved',
        ...place,
        detail: reason,
      }),
    ),
    ...uncollected.map(
      ({ tests, ...place }): Problem => ({
        kind: 'uncollected-file',
        ...place,
        detail: tests === 0 ? undefined : `It holds ${tests} ${tests === 1 ? 'test' : 'tests'}.`,
      }),
    ),
  ];
}
