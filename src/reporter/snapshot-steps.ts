import type { TestResult, TestStep } from '@playwright/test/reporter';
import type { Attempt, Position } from '../model/evidence.js';
import { positionName } from '../model/problem.js';
import { diskTree } from '../scope/source-tree.js';

export const SNAPSHOT_MATCHER = /\b(toMatchSnapshot|toHaveScreenshot|toMatchAriaSnapshot)\b/;
/** Playwright logs this, and nothing else tells a snapshot that was written from one that matched. */
export const SNAPSHOT_WRITTEN = /^(.*, writing actual\.|A snapshot is generated at .*)$/m;
const EMPTY_TEMPLATE = /toMatchAriaSnapshot\(\s*(''|""|``)/;

export function sourceLineAt({ file, line }: Position): string {
  return diskTree.readText(file)?.split('\n', line)[line - 1] ?? '';
}

function snapshotSteps(steps: TestStep[]): { at: Position; text: string }[] {
  return steps.flatMap(({ category, title, location: at, steps: children }) => {
    // A custom message takes the matcher's place in the title.
    const mayBeOne = category === 'expect' && (SNAPSHOT_MATCHER.test(title) || !title.startsWith('Expect "'));
    const text = mayBeOne && at ? `${title} ${sourceLineAt(at)}` : '';
    return at && SNAPSHOT_MATCHER.test(text) ? [{ at, text }] : snapshotSteps(children);
  });
}

/** An attempt's snapshot assertions, and whether they wrote what they should have compared. */
export function snapshotsOf(
  { steps, stdout }: TestResult,
  project: string,
  updateSnapshots: string,
  relative: (file: string) => string,
): Pick<Attempt, 'snapshots'> {
  const found = snapshotSteps(steps);
  if (found.length === 0) return {};
  const at = [...new Set(found.map(({ at }) => positionName({ ...at, file: relative(at.file) })))];
  const logged = SNAPSHOT_WRITTEN.exec(stdout.join(''))?.[0];
  // An aria snapshot in the source is replaced without a word, so it counts as written whenever it may have been.
  const mayBeReplaced = ({ text }: { text: string }): boolean =>
    /^(all|changed)$/.test(updateSnapshots)
      ? text.includes('toMatchAriaSnapshot')
      : updateSnapshots === 'missing' && EMPTY_TEMPLATE.test(text);
  if (!logged && !found.some(mayBeReplaced)) return { snapshots: { at } };
  const isOwn = project !== '' && logged?.replace(/\W/g, '').includes(project.replace(/\W/g, ''));
  return { snapshots: { at, written: isOwn ? 'own' : 'shared' } };
}
