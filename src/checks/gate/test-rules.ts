// What a commit may do to the tests. None of this runs project code.
import path from 'node:path';
import type { Change } from '../../change/change.js';
import { byFile } from '../../model/collections.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import { isScript, isWithin } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { unlistedTests } from '../../reconcile/rules/source-gaps.js';
import { scaffoldsOf } from '../../reconcile/scaffolds.js';

/** The new tests, but for those of setup and teardown projects. */
export function newTests({ after, added }: Change): Leaf[] {
  return scaffoldsOf({ ...after.inventory, leaves: added }, true);
}

/** New places whose tests cannot be listed, and so cannot be proven. */
export function newUnresolved({ before, after }: Change): Problem[] {
  const [sitesBefore, sitesNow] = [byFile(before.inventory.unresolved), byFile(after.inventory.unresolved)];
  return after.inventory.unresolved
    .filter(({ file }) => sitesNow(file).length > sitesBefore(file).length)
    .map((site) => ({
      ...unlistedTests(site),
      ...(!site.syntaxError && { remedy: 'Register the tests from constants.' }),
    }));
}

/** A red or a green commit may lose or weaken no test. A new test with no assertion loses nothing, and its run shows it. */
export function forbiddenLosses(change: Change): Problem[] {
  return change.problems
    .filter(({ kind }) => kind !== 'new-without-assertion')
    .map((problem) => ({
      ...problem,
      ...(problem.kind === 'weaker-matcher' && { alwaysError: true }),
      remedy: 'Restore it. If the change is deliberate, make it in a commit that is neither red nor green.',
    }));
}

function keepsHooks(change: Change, leaf: Leaf): boolean {
  return change.keptAs(leaf)?.differs.every((part) => part === 'modifiers') ?? false;
}

/**
 * What `change` did to `leaves`, other than to lift a skip. `sinceOtherReds` lead to the same commit: a test's hooks and
 * fixtures may also be as one of those red commits left them.
 */
export function alteredTests(leaves: Leaf[], change: Change, sinceOtherReds: Change[] = []): Problem[] {
  return leaves.flatMap((old): Problem[] => {
    const kept = change.keptAs(old);
    if (!kept)
      return [{ kind: 'removed', ...identityOf(old), remedy: 'Restore it, with the file and title that it had.' }];
    const { after, differs } = kept;
    const altered = (cause: string): Problem[] => [{ kind: 'test-changed', ...identityOf(after), cause }];
    if (differs.includes('code') || differs.includes('helpers')) return altered('its body or a helper differs');
    if (![change, ...sinceOtherReds].some((each) => keepsHooks(each, old))) return altered('a hook or fixture differs');
    return old.projects.every((id) => after.projects.includes(id)) ? [] : altered('it runs in fewer projects');
  });
}

function isTestData(file: string, { roleOf }: Change): boolean {
  return file.includes('-snapshots/') || (roleOf(file) === 'test' && !isScript(file) && !file.endsWith('.md'));
}

/** Git lists no folder but a submodule. Its files are read as the work tree has them, so a change in them is not seen. */
function isSubmoduleOfTests(file: string, { after, roleOf }: Change): boolean {
  return (
    after.tree.kind(path.join(after.projectRoot, file)) === 'directory' &&
    Object.keys(after.inventory.sources).some((source) => isWithin(source, file) && roleOf(source) === 'test')
  );
}

/** The data that the `red` commit wrote, and the submodules with test code, that differ in each of the later changes. */
export function alteredData(red: Change, sinceRed: Change, sinceOtherReds: Change[]): Problem[] {
  const namesIn = ({ files }: Change): Set<string> => new Set(files.map(({ file }) => file));
  const [writtenByRed, others] = [namesIn(red), sinceOtherReds.map(namesIn)];
  const place = atConfig(sinceRed.after.inventory);
  return [...namesIn(sinceRed)]
    .filter((file) => (writtenByRed.has(file) && isTestData(file, red)) || isSubmoduleOfTests(file, sinceRed))
    .filter((file) => others.every((differing) => differing.has(file)))
    .map((file) => ({ kind: 'test-changed', ...place, cause: `its data in ${file} differs` }));
}
