// Which tests a change gives the gate a reason to run.
import path from 'node:path';
import type { Change } from '../../change/change.js';
import { affectedSources } from '../../change/files.js';
import type { Leaf } from '../../model/inventory.js';
import { isScript } from '../../model/paths.js';
import { atConfig } from '../../model/problem.js';
import { supportLeafCheck, supportOf } from '../../model/projects.js';
import type { TouchedTest } from '../../reconcile/rules/crossed.js';
import { textIn } from '../../scope/inventory.js';

/** The sources that use a file which none imports: the spec of a snapshot, or those that hold the file's name. */
function readersOf(file: string, { after }: Change): string[] {
  const sources = Object.keys(after.inventory.sources);
  const folders = new Set(file.split('/').map((name) => name.replace(/-snapshots$/, '')));
  const owners = sources.filter((source) => folders.has(path.posix.basename(source)));
  if (owners.length > 0) return owners;
  return sources.filter((source) => textIn(after, source)?.includes(path.posix.basename(file)));
}

/** The sources that depend on a changed file in a way that comparing test bodies does not show. */
function reachedByFiles(change: Change): Set<string> {
  const { before, after, files, added, removed, changed } = change;
  const config = atConfig(after.inventory).file;
  const compared = new Set([...added, ...removed, ...changed.map((test) => test.after)].map(({ file }) => file));
  const origins = files.flatMap(({ file, role, status }) => {
    if (file === config) return [file];
    if (role !== 'test' || file.endsWith('.md') || compared.has(file)) return [];
    if (![before, after].some(({ inventory }) => Object.hasOwn(inventory.sources, file))) {
      const readers = readersOf(file, change);
      // Its name may be computed, so any test may read it.
      return readers.length === 0 && status === 'modified' && !isScript(file) ? [config] : readers;
    }
    // An edit that shows in no test's body, such as one to what runs on import, may matter to each importer.
    const importers = affectedSources(before, after, [file]);
    return importers.has(config) || ![...importers].some((each) => compared.has(each)) ? [file] : [];
  });
  return affectedSources(before, after, origins);
}

/** The tests whose code, helpers, data, snapshots, set-up or config changed. Setup tests count for those that need them. */
export function touchedTests(change: Change): TouchedTest[] {
  const { inventory } = change.after;
  const { rules, configDir, leaves } = inventory;
  const reached = reachedByFiles(change);
  const shared = [atConfig(inventory).file, ...rules.globalScripts.map((file) => path.posix.join(configDir, file))];
  const touchesAll = shared.some((file) => reached.has(file));
  const edited = new Set([...change.added, ...change.changed.map(({ after }) => after)]);
  const isEdited = (leaf: Leaf): boolean => edited.has(leaf) || reached.has(leaf.file);

  const editedIn = new Set(leaves.filter(isEdited).flatMap(({ projects }) => projects));
  const withEditedSetup = new Set(
    rules.projects.map(({ id }) => id).filter((id) => [...supportOf([id], rules)].some((each) => editedIn.has(each))),
  );
  const touched = leaves.filter(
    (leaf) => touchesAll || isEdited(leaf) || leaf.projects.some((id) => withEditedSetup.has(id)),
  );
  const isSetup = supportLeafCheck(rules);
  return [
    ...touched.map((after) => ({ test: after, before: change.keptAs(after)?.before, after })),
    ...change.removed.map((before) => ({ test: before, before })),
  ].filter(({ test, before }) => !isSetup(test) && !(before?.parked && test.parked));
}
