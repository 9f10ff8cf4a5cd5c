import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workflow } from '../../src/driver.js';
import { config, IMPORT, leafproofCli, Project } from '../support/project.js';

const SPEC = `${IMPORT}test('t', () => { expect(process.pid * 7).toBeGreaterThan(6); });\n`;
const FILES = { 'playwright.config.ts': config(), 'tests/a.spec.ts': SPEC, 'tests/b.spec.ts': SPEC };

function agentCiting(snippet: string) {
  const cited = { file: 'tests/a.spec.ts', line: 2, snippet };
  const outputs = {
    maintainability: { violations: [{ ...cited, row: 'L6', description: 'Why 7?', suggestion: 'Name it.' }] },
    pipeline: { setup: [{ ...cited, command: 'npm run build' }] },
  };
  const run = async ({ prompt }) => {
    for (const [, id, manifest] of prompt.matchAll(/^# Work unit: (.*)\nManifest: (.*)/gm))
      fs.writeFileSync(manifest, JSON.stringify({ files: [], summary: '', output: outputs[id] ?? { violations: [] } }));
    return {};
  };
  return { name: 'scripted', supports: async () => true, run };
}

test.for([
  ['review', '99/100 (A)'],
  ['ci', '- run: npm run build'],
])('%s writes the same in every execution mode, and rejects an invented citation', async ([name, text]) => {
  const project = new Project(FILES);
  const options = { projectRoot: project.root, agent: agentCiting('pid * 7') };
  const written = new Set();
  for (const mode of ['sequential', 'subagent', 'agent-team']) {
    const lines: string[] = [];
    const { files } = await workflow(name, {
      ...options,
      request: `use ${mode} mode`,
      log: (line) => lines.push(line),
    });
    expect(lines[0]).toContain(`Execution mode: ${mode}`);
    written.add(files.map((file) => project.read(file)).join());
    for (const file of files) project.remove(file);
  }
  expect([...written]).toEqual([expect.stringContaining(text)]);
  const invented = workflow(name, { ...options, agent: agentCiting('pid * 8') });
  await expect(invented).rejects.toMatchObject({ code: 'agent', message: expect.stringContaining('not there') });
});

test('review fails from the status that --fail-on names', async () => {
  const project = new Project({ 'a.spec.ts': SPEC.replace('expect(p', 'sleep(5); $&') });
  const projectRoot = project.root;
  expect(await workflow('review', { projectRoot })).toMatchObject({ status: 'Request Changes', passed: false });
  expect(await workflow('review', { projectRoot, failOn: 'block' })).toMatchObject({ passed: true });
});

test("the pipeline's scripts verify every shard and lane, and it replaces no file", async () => {
  const lanes = { all: { paths: ['tests/a.spec.ts', 'tests/b.spec.ts'] }, 'the rest': { paths: ['tests/c.spec.ts'] } };
  const project = new Project({
    ...FILES,
    'tests/c.spec.ts': SPEC,
    'leafproof.config.json': JSON.stringify({ lanes }),
  });
  const options = { projectRoot: project.root, platform: 'gitlab', shards: 2 };
  await workflow('ci', options);
  await project.commit();
  await expect(workflow('ci', { ...options, shards: 3 })).rejects.toThrow('will not replace it');

  const jobs = parse(project.read('.gitlab-ci.yml'));
  const shared = { CLI: leafproofCli, CI_PROJECT_DIR: project.root, CI_NODE_TOTAL: '2' };
  const exitOf = async ({ script }, env) => {
    const lines = `npx() { shift; node "$CLI" "$@"; }\n${script.at(-1)}`;
    return (await project.start('bash', ['-ec', lines], { ...shared, ...env }).done).code;
  };
  const verify = () => exitOf(jobs.verify, { LEAFPROOF_OUTPUT_DIR: project.path('leafproof-report') });
  const shard = (lane: string, CI_NODE_INDEX: string) => {
    const job = jobs[`test ${lane}`];
    const LEAFPROOF_OUTPUT_DIR = project.path(`leafproof-report/${lane}-${CI_NODE_INDEX}`);
    return exitOf(job, { LANE: job.variables.LANE.value, CI_NODE_INDEX, LEAFPROOF_OUTPUT_DIR });
  };
  expect(await Promise.all([shard('all', '1'), shard('the rest', '1'), shard('the rest', '2')])).toEqual([0, 0, 0]);
  expect(await verify()).toBe(1);
  await shard('all', '2');
  expect(await verify()).toBe(0);
});
