// Tells product code from test code, and finds what a red commit did to the product.
import path from 'node:path';
import { isOwnFile } from '../../model/own-files.js';
import { isScript, isWithin, relativePath } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { isSpec, pureTestDirs, TEST_FOLDER } from '../../project/roles.js';
import { type Side, textIn } from '../../scope/inventory.js';
import { productChanges } from '../edits/screen-edit.js';
import type { Snapshot } from './commits.js';

const IMPORTS_PLAYWRIGHT = /['"]@?playwright\/test['"]/;
const IMPORTS_EXPECT = /\b(import|const)\s*\{[^}]*\bexpect\b[^}]*\}\s*(from\b|=\s*require\b)/;
const NOT_CODE = /(^|\/)(\.gitignore|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$|\.md$/;

/** A file that `before` has is judged by what it was: adding a test to the app's code does not make it a spec. */
export function belongsToTests(file: string, before: Side, after: Side): boolean {
  const side = textIn(before, file) === undefined ? after : before;
  const { inventory } = side;
  if (file === atConfig(inventory).file || isSpec(file, inventory)) return true;
  if (pureTestDirs(inventory).some((folder) => isWithin(file, folder))) return true;
  return (
    (file in inventory.sources && TEST_FOLDER.test(file)) ||
    (isScript(file) && [IMPORTS_PLAYWRIGHT, IMPORTS_EXPECT].some((sign) => sign.test(textIn(side, file) ?? '')))
  );
}

/** The files that differ, by path from the project root. */
export function changedFiles(before: Snapshot, after: Snapshot): string[] {
  const [old, now] = [before.revision.entries, after.revision.entries];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name)?.object !== now.get(name)?.object)
    .map((name) => relativePath(after.projectRoot, path.join(after.revision.top, name)));
}

/** The snapshots and data that `red` wrote for its tests, and that are at `now` neither as there nor as at one of `vetted`. */
export function rewrittenData(parent: Snapshot, red: Snapshot, now: Snapshot, vetted: Snapshot[]): Problem[] {
  const objectOf = ({ revision, projectRoot }: Snapshot, file: string): string | undefined =>
    revision.entries.get(relativePath(revision.top, path.join(projectRoot, file)))?.object;
  const isData = (file: string): boolean =>
    !isScript(file) && !NOT_CODE.test(file) && (/-snapshots\//.test(file) || belongsToTests(file, parent, red));
  return changedFiles(parent, red)
    .filter((file) => isData(file) && [red, ...vetted].every((side) => objectOf(side, file) !== objectOf(now, file)))
    .map((file) => ({ kind: 'test-changed', ...atConfig(now.inventory), cause: `its data in ${file} differs` }));
}

function differsOnlyInTools(old: string, now: string): boolean {
  const rest = (text: string): string => JSON.stringify({ ...JSON.parse(text.trim()), devDependencies: undefined });
  return rest(old) === rest(now);
}

/** The product files that existed at `before`, and that `after` did more to than add exports. */
export async function productEdits(before: Snapshot, after: Snapshot): Promise<Problem[]> {
  const { onlyAddsExports } = await import('./added-exports.js');
  const { top, entries } = before.revision;
  const isHarmless = (file: string): boolean => {
    if (!entries.has(relativePath(top, path.join(before.projectRoot, file)))) return true;
    if (isOwnFile(file) || NOT_CODE.test(file) || belongsToTests(file, before, after)) return true;
    const [old, now] = [textIn(before, file), textIn(after, file)];
    if (old === undefined || now === undefined) return false;
    try {
      if (path.basename(file) === 'package.json') return differsOnlyInTools(old, now);
      return isScript(file) && onlyAddsExports(file, old, now);
    } catch (error) {
      if (error instanceof SyntaxError) return false;
      throw error;
    }
  };
  const edited = changedFiles(before, after).filter((file) => !isHarmless(file));
  return productChanges(edited, 'a red commit may add product files and exports, but change no existing ones');
}
