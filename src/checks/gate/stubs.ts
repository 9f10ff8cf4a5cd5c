// What a red commit may do to the product.
import path from 'node:path';
import type { Change } from '../../change/change.js';
import { isScript } from '../../model/paths.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import { textIn } from '../../scope/inventory.js';
import { onlyAddsExports } from './added-exports.js';

function differsOnlyInTools(old: string, now: string): boolean {
  const rest = (text: string): string => JSON.stringify({ ...JSON.parse(text.trim()), devDependencies: undefined });
  return rest(old) === rest(now);
}

function keepsBehaviour(file: string, { before, after }: Change): boolean {
  const [old, now] = [textIn(before, file), textIn(after, file)];
  if (old === undefined || now === undefined) return false;
  try {
    if (path.basename(file) === 'package.json') return differsOnlyInTools(old, now);
    return isScript(file) && onlyAddsExports(file, old, now);
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

/** The product files that existed before `change`, and that it did more to than add exports. */
export function editsBeyondStubs(change: Change): Problem[] {
  const cause = 'a red commit may add product files and exports, but change no existing ones';
  return change.files
    .filter(({ file, role, status }) => role === 'product' && status !== 'added' && !keepsBehaviour(file, change))
    .map(({ file }) => ({ kind: 'product-changed', ...wholeFile(file), cause }));
}
