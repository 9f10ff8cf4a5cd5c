import path from 'node:path';
import { createInterpreter } from '../../../src/scope/interpreter/index.js';
import { createResolver } from '../../../src/scope/modules/resolver.js';
import { memoryTree, ROOT } from '../../support/memory.js';

export { ROOT };
export const HEADER = "import { test, expect } from '@playwright/test'; const U = process.env.U, f = () => {};\n";

/** What the analysers are given, for these in-memory files. */
export function projectOf(files) {
  const tree = memoryTree(files);
  return { tree, resolver: createResolver(tree, {}), playwrightVersion: '1.66.1' };
}

/** Gives a function that reads a spec of these in-memory files. */
export function readerOf(files, options = {}) {
  const interpreter = createInterpreter({ ...projectOf(files), ...options });
  return (file = 'a.spec.ts') => interpreter.readSpec(path.join(ROOT, file));
}

/** Reads one spec. `test`, an empty function `f` and an unknown `U` are in scope. */
export const read = (source, files = {}, options = {}) =>
  readerOf({ 'a.spec.ts': HEADER + source, ...files }, options)();

/** The title paths, then a `?` for each unresolved site. */
export const summary = ({ leaves, unresolved }) =>
  [...leaves.map(({ titlePath }) => titlePath.join('>')), ...unresolved.map(() => '?')].join(' ');
