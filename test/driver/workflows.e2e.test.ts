import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { workflow } from '../../src/driver.js';
import { runMain } from '../support/in-process.js';
import { config, IMPORT, Project } from '../support/project.js';

const OUT = '_bmad-output/test-artifacts';
const STORY = '## Acceptance Criteria\n\n- AC-1: adds [P0]\n- AC-2: doubles\n\nA sum takes under 5 ms.\n';
const SPEC = `${IMPORT}test('AC-1 adds', () => { expect(process.pid + 1).toBeGreaterThan(1); });
test('doubles', () => { expect(process.pid * 2).toBeGreaterThan(1); });
`;
const cited = { file: 'story.md', line: 6, snippet: 'under 5 ms' };
const finding = { criterion: 'speed', threshold: cited, status: 'PASS', description: 'Met.', evidence: [cited] };
const assertion = { file: 'tests/a.spec.ts', line: 3, snippet: 'expect(process.pid * 2)' };
const OUTPUTS = {
  ...Object.fromEntries(
    ['security', 'performance', 'reliability', 'maintainability'].map((id) => [id, { findings: [finding] }]),
  ),
  map: { mappings: [{ criterion: 'AC-2', test: 'tests/a.spec.ts › doubles', assertion }] },
  gaps: { gaps: [] },
  risks: { risks: [{ id: 'R-1', category: 'PERF', description: 'Slow.', probability: 2, impact: 3, source: cited }] },
  plan: { tests: [{ title: 'sums', level: 'unit', priority: 'P0', covers: ['AC-1', 'AC-2', 'R-1'] }] },
  ...Object.fromEntries(['config', 'fixtures', 'samples'].map((id) => [id, { notes: '' }])),
};
const SCAFFOLD = {
  config: { 'playwright.config.ts': config() },
  fixtures: { 'tests/support/data.ts': 'export const id = () => process.pid;\n' },
  samples: {
    'tests/a.spec.ts': `${IMPORT}import { id } from './support/data';\ntest('id', () => { expect(id()).toBeGreaterThan(0); });\n`,
  },
};

/** Does each unit that its prompt names, as a lead's teammates would. */
function agentOf(outputs: object = {}, written: object = SCAFFOLD) {
  const workers: string[] = [];
  const run = async ({ prompt, cwd, worker }) => {
    workers.push(worker);
    for (const [, id, manifest] of prompt.matchAll(/^# Work unit: (.*)\nManifest: (.*)/gm)) {
      for (const [file, text] of Object.entries<string>(written[id] ?? {})) {
        fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
        fs.writeFileSync(path.join(cwd, file), text);
      }
      const files = Object.keys(written[id] ?? {});
      fs.writeFileSync(manifest, JSON.stringify({ files, summary: '', output: { ...OUTPUTS, ...outputs }[id] }));
    }
    return {};
  };
  return { name: 'scripted', supports: async () => true, run, workers };
}

async function projectFor(name: string) {
  const project = new Project({ 'story.md': STORY });
  if (name !== 'trace') return project;
  project.write({ 'playwright.config.ts': config(), 'tests/a.spec.ts': SPEC });
  await project.record();
  return project;
}

const runIn = (project: Project, name: string, options: object) =>
  workflow(name, { projectRoot: project.root, story: 'story.md', ...options });
const invented = (output: object) => JSON.parse(JSON.stringify(output).replace(/"snippet":"/g, '$&never '));

test.for([
  ['trace', 'CONCERNS', 'map', 'mapped by the agent'],
  ['nfr', 'PASS', 'security', 'overall_risk: LOW'],
  ['design', 'PASS', 'risks', '2 × 3 = 6'],
  ['framework', 'PASS', '', 'passes leafproof run'],
])('%s writes the same in every execution mode, and rejects invented work', async ([name, status, citing, text]) => {
  const project = await projectFor(name);
  if (citing) {
    const agent = agentOf({ [citing]: invented(OUTPUTS[citing]) });
    const rejection = { code: 'agent', message: expect.stringContaining('cites what is not there') };
    await expect(runIn(project, name, { agent })).rejects.toMatchObject(rejection);
    expect(fs.readdirSync(project.path(OUT))).toEqual(['workflow-cli']);
  }
  const texts = new Set();
  for (const request of ['agent-team', 'subagent', 'sequential']) {
    const agent = agentOf();
    const result = await runIn(project, name, { agent, request });
    expect(result).toMatchObject({ status, passed: true });
    expect(agent.workers.includes('lead')).toBe(request === 'agent-team');
    texts.add(result.files.map((file) => `${file}\n${project.read(file)}`).join('\n'));
    for (const file of result.files) project.remove(file);
  }
  expect([...texts]).toEqual([expect.stringContaining(text)]);
});

test('a test that did not run, or ran on other source, covers nothing', async () => {
  const project = await projectFor('trace');
  project.write({ 'story.md': '## Acceptance Criteria\n\n- AC-1: adds\n' });
  expect((await runIn(project, 'trace', {})).status).toBe('PASS');
  project.write({ 'tests/a.spec.ts': SPEC.replace("adds', ", "adds', { tag: '@p0' }, ") });
  const { code } = await runMain(['workflow', 'trace', '--story', 'story.md'], project.root, process.env);
  expect(code).toBe(1);
  const decision = JSON.parse(project.read(`${OUT}/gate-decision.json`));
  expect(decision).toMatchObject({ gate_status: 'FAIL', p0_status: 'NOT_MET', critical_open: 1 });
});

test('a scaffold is written only if it passes, and replaces nothing', async () => {
  const project = new Project({ 'tests/README.md': 'Mine.' });
  const attempt = (samples: object) =>
    workflow('framework', { projectRoot: project.root, agent: agentOf({}, { ...SCAFFOLD, samples }) });
  const skipped = await attempt({ 'tests/a.spec.ts': SPEC.replaceAll('test(', 'test.skip(') });
  expect(skipped).toMatchObject({ passed: false, files: [`${OUT}/framework-setup-progress.md`] });
  await expect(attempt({ 'tests/README.md': 'Its.' })).rejects.toThrow('may not write tests/README.md');
  project.write({ 'playwright.config.js': config() });
  await expect(attempt({})).rejects.toThrow('playwright.config.js exists');
});

test("missing and invalid outputs exit 3, a preview writes nothing, and a user's file is kept", async () => {
  const project = await projectFor('nfr');
  const cli = (...args: string[]) => runMain(['workflow', 'nfr', ...args], project.root, process.env);
  project.write({ '_bmad/custom/bmad-testarch-nfr.toml': '[workflow]\npersistent_facts = ["We sell tea."]' });
  const preview = await cli('--agent', 'none');
  expect(preview.stdout.match(/We sell tea/g)).toHaveLength(4);
  expect(fs.existsSync(project.path(OUT))).toBe(false);
  expect((await cli()).code).toBe(2);
  const silent = await cli('--agent', 'custom', '--agent-cmd', process.execPath, '--agent-arg=--version');
  expect(silent).toMatchObject({ code: 3, stderr: expect.stringContaining('wrote no manifest') });
  for (const security of [undefined, { findings: [{ ...finding, status: 'GREAT' }] }]) {
    const rejection = { code: 'agent', message: expect.stringContaining("security worker's output is invalid") };
    await expect(runIn(project, 'nfr', { agent: agentOf({ security }) })).rejects.toMatchObject(rejection);
  }

  project.write({ [`${OUT}/nfr-assessment.md`]: 'Mine.' });
  const agent = agentOf();
  await expect(runIn(project, 'nfr', { agent })).rejects.toThrow('will not replace it');
  expect([agent.workers, project.read(`${OUT}/nfr-assessment.md`)]).toEqual([[], 'Mine.']);
});
