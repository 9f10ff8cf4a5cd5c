import assert from 'node:assert/strict';
import { extendEvidence } from './support/evidence.mjs';
import { alternate, measure, seconds } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

const MAX_GROWTH = 12;

function provenProject(specs) {
  const project = createProject(generateSuite({ specs, projects: 3 }));
  commitAll(project);
  extendEvidence(project);
  return project;
}

export default function* verifyGrowth() {
  const verifiers = [1_000, 10_000]
    .map(provenProject)
    .map((project) => () => measure(project, [LEAFPROOF, 'verify', '--format', 'json']));
  const [small, large] = alternate(3, ...verifiers);
  assert.equal(JSON.parse(small.stdout).counts.executions, 30_000);
  assert.equal(JSON.parse(large.stdout).counts.executions, 300_000);
  for (const [label, key, format] of [
    ['time', 'wall', seconds],
    ['peak memory', 'memory', (megabytes) => `${megabytes.toFixed(0)} MB`],
  ])
    yield {
      label: `${label}, 30,000 to 300,000 executions, warm`,
      figures: `${format(small[key])} to ${format(large[key])}, ${(large[key] / small[key]).toFixed(1)}x`,
      target: `at most ${MAX_GROWTH}x`,
      met: large[key] <= small[key] * MAX_GROWTH,
    };
}
