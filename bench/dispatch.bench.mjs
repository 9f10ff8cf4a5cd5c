import assert from 'node:assert/strict';
import { measure, seconds } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF } from './support/project.mjs';

const WORK_MS = 10_000;
const BEHAVIOURS = ['a', 'b', 'c', 'd'];

const AGENT = `import fs from 'node:fs';
const [phase, name] = process.env.LEAFPROOF_WORKER.split('-');
await new Promise((resolve) => setTimeout(resolve, ${WORK_MS}));
const files = ['src/' + name + '.ts', 'tests/' + name + '.spec.ts'];
for (const folder of ['src', 'tests']) fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(files[0], 'export const value = () => ' + (phase === 'red' ? 0 : 1) + ';');
fs.writeFileSync(files[1], "import { test, expect } from '@playwright/test'; import { value } from '../src/" + name + "';\\n" +
  (phase === 'red' ? 'test.skip' : 'test') + "('" + name + "', () => { expect(value()).toBe(1); });");
fs.writeFileSync(process.env.LEAFPROOF_MANIFEST, JSON.stringify({ files, summary: 'done' }));
`;

function dispatchWith(...flags) {
  const issues = BEHAVIOURS.flatMap((name) => [
    { id: `red-${name}`, title: `RED: ${name}` },
    { id: `green-${name}`, title: `GREEN: ${name}`, needs: [`red-${name}`] },
  ]);
  const project = createProject({
    'playwright.config.ts': "export default { testDir: 'tests' };\n",
    'leafproof.plan.yaml': JSON.stringify({ version: 1, work: [{ id: 'w', title: 'Four behaviours', issues }] }),
    'agent.mjs': AGENT,
  });
  commitAll(project);
  const agent = ['--agent=custom', `--agent-cmd=${process.execPath}`, '--agent-arg=agent.mjs'];
  const { wall, stdout } = measure(project, [LEAFPROOF, 'dispatch', 'w', '--format=json', ...agent, ...flags]);
  assert.equal(JSON.parse(stdout).status, 'drained');
  return wall;
}

export default function* parallelSubIssues() {
  const [parallel, serial] = [dispatchWith(), dispatchWith('--concurrency=1')];
  yield {
    label: `four behaviours, agents of ${seconds(WORK_MS)}`,
    figures: `${seconds(parallel)} against ${seconds(serial)} with --concurrency 1, ${(parallel / serial).toFixed(2)}`,
    target: 'at most 0.5',
    met: parallel <= serial / 2,
  };
}
