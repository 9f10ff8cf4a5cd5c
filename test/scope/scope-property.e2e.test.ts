import { expect, test } from 'vitest';
import { leafLines, listWithPlaywright } from '../support/listing.js';
import { locatesEsm, Project } from '../support/project.js';
import { ROUNDS, SEED } from '../support/seeds.js';
import { generateProject } from '../support/spec-generator.js';

const seeds = Array.from({ length: ROUNDS }, (_, round) => SEED + round);

/** Leaves out a position that this Playwright may get wrong. */
const comparable = (leaf) =>
  locatesEsm || !/\/esm\/|\.m[jt]s$/i.test(leaf.file) ? leaf : { ...leaf, line: 0, column: 0 };

test.each(seeds)("scope equals Playwright's listing or says unresolved (seed %i)", async (seed) => {
  const { files, knowable } = generateProject(seed, 80);
  const project = new Project(files);
  const [listed, scope] = await Promise.all([listWithPlaywright(project), project.json(['scope'])]);

  const flagged = new Set(scope.unresolved.map(({ file }) => file));
  for (const file of new Set([...listed, ...scope.leaves].map((leaf) => leaf.file))) {
    const [ours, theirs] = [scope.leaves, listed].map((leaves) =>
      leafLines(leaves.filter((leaf) => leaf.file === file).map(comparable)),
    );
    if (flagged.has(file)) expect(theirs, files[file]).toEqual(expect.arrayContaining(ours));
    else expect(ours, files[file]).toEqual(theirs);
  }
  const needless = scope.unresolved.filter(({ file }) => knowable.includes(file));
  expect(new Set(needless.map(({ file }) => file)).size, JSON.stringify(needless)).toBeLessThan(knowable.length * 0.05);
  expect(listed.length).toBeGreaterThan(knowable.length);
});
