import type { Run } from '../../model/evidence.js';
import type { Inventory } from '../../model/inventory.js';
import { sawEveryTest } from '../../model/selection.js';
import type { Problem } from '../problem.js';

/** What the source alone shows: tests that cannot be listed, and spec files that nothing collects. */
export function sourceGaps({ unresolved, uncollected }: Inventory, runs: Run[], owed: Set<string>): Problem[] {
  // Waiving "these tests cannot be listed" must not waive "and a filter kept the file out of every run".
  const mayNotHaveRun = (file: string): boolean =>
    runs.length > 0 && !runs.some((run) => sawEveryTest(run) || Object.hasOwn(run.sources, file));
  const unlisted = unresolved
    .filter(({ projects }) => projects.some((project) => owed.has(project)))
    .map(
      ({ reason, syntaxError, projects: _projects, ...place }): Problem => ({
        kind: syntaxError ? 'syntax-error' : 'unresolved',
        ...place,
        detail: reason,
        ...(mayNotHaveRun(place.file) && { firm: true, cause: 'no run included the file' }),
      }),
    );
  const orphans = uncollected.map(
    ({ tests, ...place }): Problem => ({
      kind: 'uncollected-file',
      ...place,
      detail: tests === 0 ? undefined : `It holds ${tests} ${tests === 1 ? 'test' : 'tests'}.`,
    }),
  );
  return [...unlisted, ...orphans];
}
