import { expect, test } from 'vitest';
import { uncomparedSnapshots } from '../../src/reconcile/rules/snapshots.js';

const leaf = { file: 'a.spec.ts', titlePath: ['a'], line: 1, column: 1, projects: [], tags: [] };

test.each([
  ['compared', ['a here'], undefined],
  ['ignored', ['ignoring here'], ['ignoring']],
  ['ignored, and compared elsewhere', ['ignoring here', 'a here'], undefined],
  ['ignored, and another one compared elsewhere', ['ignoring here', 'a there'], ['ignoring']],
  ['written', ['a here own'], ['a']],
  ['written, then repeated', ['a here own', 'a here'], ['a']],
  ['written, and compared elsewhere', ['a here own', 'b here'], undefined],
  ['written for the project that compared it', ['a here shared', 'b here'], ['a']],
])('a snapshot that was %s', (_, uses, projects) => {
  const slots = uses
    .map((use) => use.split(' '))
    .map(([project, at, written]) => ({
      project,
      executions: [{ project, attempts: [{ snapshots: { at: [at], written } }] }],
    }));
  const problem = uncomparedSnapshots({ leaf, slots, elsewhere: [] }, (project) => project === 'ignoring');
  expect(problem?.projects).toEqual(projects);
});
