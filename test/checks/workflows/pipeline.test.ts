import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PIPELINE_FILES, PLAIN_PLAN, pipelineText } from '../../../src/checks/init/pipeline.js';
import { checkout } from '../../support/project.js';

test.for(['github', 'gitlab'] as const)('the docs show the %s pipeline as it is written', (platform) => {
  const page = fs.readFileSync(path.join(checkout, 'docs/guides/ci.md'), 'utf8');
  expect(page).toContain(`# ${PIPELINE_FILES[platform]}\n${pipelineText(platform, PLAIN_PLAN)}\`\`\``);
});

test('a merge queue starts the pipeline, and gives it a base', () => {
  const { on, jobs } = parse(pipelineText('github', PLAIN_PLAN));
  expect(on).toHaveProperty('merge_group');
  expect(jobs.verify.steps.at(-2).with.since).toMatch(/^\S+ github\.event\.merge_group\.base_sha \|\|/);
});

test("a lane's name stays text", () => {
  const lanes = ['a: "b" $c', 'true'];
  expect(parse(pipelineText('github', { ...PLAIN_PLAN, lanes })).jobs.test.strategy.matrix.lane).toEqual(lanes);
  expect(() => pipelineText('github', { ...PLAIN_PLAN, lanes: [`\${{ a }}`] })).toThrow('GitHub would evaluate');
});
