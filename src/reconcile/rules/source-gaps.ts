import type { Run } from '../../model/evidence.js';
import { sawEveryTest } from '../../model/filters.js';
import type { Inventory, Uncollected, Unresolved } from '../../model/inventory.js';
import type { Problem } from '../../model/problem.js';
import { plural } from '../../model/text.js';

export function unlistedTests({ reason, syntaxError, file, line, column, declaredIn }: Unresolved): Problem {
  const place = { file, line, column, ...(declaredIn && { declaredIn }) };
  return { kind: syntaxError ? 'syntax-error' : 'unresolved', ...place, detail: reason };
}

/** These filters load a file, and may still leave out any of its tests. */
function runsWholeFiles({ selection }: Run): boolean {
  return !selection.filters.some((filter) => /^--(grep|last-failed|test-list)|:\d+$/.test(filter));
}

/** The places whose tests cannot be listed, in the projects that are owed. */
export function unresolvedFiles({ unresolved }: Inventory, runs: Run[], owed: Set<string>): Problem[] {
  // Waiving "these tests cannot be listed" must not waive "and a filter kept the file out of every run".
  const areAllFiltered = runs.length > 0 && !runs.some(sawEveryTest);
  const mayNotHaveRun = (file: string): boolean =>
    areAllFiltered && !runs.some((run) => runsWholeFiles(run) && Object.hasOwn(run.sources, file));
  return unresolved
    .filter(({ projects }) => projects.some((project) => owed.has(project)))
    .map((site) => ({
      ...unlistedTests(site),
      ...(mayNotHaveRun(site.file) && { alwaysError: true, cause: 'no run included the file' }),
    }));
}

export function uncollectedFiles(uncollected: Uncollected[]): Problem[] {
  return uncollected.map(({ tests, isIgnoredHere, ...place }) => ({
    kind: 'uncollected-file',
    ...place,
    ...(isIgnoredHere && {
      cause: 'the testIgnore that leaves it out depends on the environment',
      remedy: 'Give it a lane whose environment collects it, ignore it everywhere, or accept it in the baseline.',
    }),
    detail: tests === 0 ? undefined : `It holds ${plural(tests, 'test')}.`,
  }));
}
