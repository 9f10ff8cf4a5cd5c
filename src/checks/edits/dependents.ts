// The existing tests that an edit may break without changing their code.
import path from 'node:path';
import type { Change } from '../../change/change.js';
import { affectedSources, type ChangedFile } from '../../change/files.js';
import type { Leaf } from '../../model/inventory.js';
import { isScript } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { supportLeafCheck } from '../../model/projects.js';
import { entryKey } from '../../reconcile/weigh.js';
import { textIn } from '../../scope/inventory.js';

const LISTS_FOLDER = /readdir|\bglob(by)?(Sync)?\b/;

/** The sources that may use a changed file. Undefined if imports cannot tell, since any test may read data from the disk. */
function usersOf({ before, after }: Change, { file, status }: ChangedFile): string[] | undefined {
  const { sources } = after.inventory;
  const isImported = isScript(file) && Object.hasOwn(sources, file);
  if (isImported) return [file];
  if (status !== 'added') return undefined;
  // Old code can come upon a new file only by its name, or by listing its folder.
  const mayFind = (text = ''): boolean => text.includes(path.posix.basename(file)) || LISTS_FOLDER.test(text);
  return Object.keys(before.inventory.sources).filter((source) => mayFind(textIn(before, source)));
}

/** The active tests whose own code is as it was, and that may depend on a file of the change. */
export function dependentsOf(change: Change): Leaf[] {
  const { inventory } = change.after;
  const users = change.files.map((file) => usersOf(change, file));
  const affected = affectedSources(
    change.before,
    change.after,
    users.flatMap((files) => files ?? []),
  );
  const isSetup = supportLeafCheck(inventory.rules);
  const reachesAll =
    users.includes(undefined) ||
    affected.has(atConfig(inventory).file) ||
    inventory.leaves.some((leaf) => isSetup(leaf) && affected.has(leaf.file));
  return inventory.leaves.filter(
    (leaf) => !leaf.parked && !change.isNewOrChanged(leaf) && (reachesAll || affected.has(leaf.file)),
  );
}

/**
 * Those of the dependents' `errors` that the edit caused. `errorsBefore` runs tests of the older version, since what
 * was already wrong is not this work's fault.
 */
export async function regressionsAmong(
  errors: Problem[],
  dependents: Leaf[],
  change: Change,
  errorsBefore: (leaves: Leaf[]) => Promise<Problem[]>,
): Promise<Problem[]> {
  // A test that passed on a retry still passes.
  const suspects = errors.filter(({ kind }) => kind !== 'flaky');
  if (suspects.length === 0) return [];
  const files = new Set(suspects.map(({ file, titlePath }) => titlePath && file));
  const again = dependents.filter(({ file }) => files.has(file) || files.has(undefined));
  const known = new Set((await errorsBefore(again.flatMap((leaf) => change.keptAs(leaf)?.before ?? []))).map(entryKey));
  const isKnown = ({ kind, file, titlePath }: Problem): boolean =>
    known.has(entryKey({ file, titlePath, ...(titlePath && change.keptAs({ file, titlePath })?.before), kind }));
  const remedy =
    'The edit broke an existing test. Put back what it relies on, and give the new tests data of their own.';
  return suspects.filter((problem) => !isKnown(problem)).map((problem) => ({ ...problem, remedy, alwaysError: true }));
}
