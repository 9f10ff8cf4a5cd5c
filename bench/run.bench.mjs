import assert from 'node:assert/strict';
import { libraryArgs } from './support/commands.mjs';
import { growth, SIZES } from './support/growth.mjs';
import { alternate, measure } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

/** The specs have two tests each, or Playwright would take an hour over the largest suite. */
function runWhole(specs) {
  const project = createProject(generateSuite({ specs, projects: 1, literalTests: 0 }));
  commitAll(project);
  // Fills both caches.
  measure(project, [PLAYWRIGHT, 'test', '--list']);
  measure(project, [LEAFPROOF, 'scope']);
  const ways = [
    [PLAYWRIGHT, 'test', '--reporter=dot'],
    [LEAFPROOF, 'run', '--format=json', '--', '--reporter=dot'],
    libraryArgs(['run', { playwrightArgs: ['--reporter=dot'] }]),
  ];
  const taken = alternate(specs > 100 ? 1 : 5, ...ways.map((args) => () => measure(project, args)));
  for (const { stdout } of taken.slice(1)) assert.equal(JSON.parse(stdout).counts.executions, specs * 2);
  return taken;
}

export default function* wholeRunBySize() {
  const bySize = SIZES.map(runWhole);
  for (const [index, label] of ['playwright test', 'run, CLI', 'run, library'].entries())
    yield growth(
      label,
      bySize.map((taken) => taken[index]),
    );
}
