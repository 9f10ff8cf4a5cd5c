import assert from 'node:assert/strict';
import fs from 'node:fs';
import { measure, seconds } from './support/measure.mjs';
import { createProject, LEAFPROOF } from './support/project.mjs';

const WORK_MS = 10_000;

const AGENT = `import fs from 'node:fs';
const { LEAFPROOF_WORKER: worker, LEAFPROOF_MANIFEST: manifest } = process.env;
await new Promise((resolve) => setTimeout(resolve, ${WORK_MS}));
const file = 'tests/' + worker + '.spec.ts';
fs.writeFileSync(file, "import { test, expect } from '@playwright/test';\\ntest('adds', () => { expect(Math.sign(process.pid)).toBe(1); });\\n");
fs.writeFileSync(manifest, JSON.stringify({ files: [file], summary: 'one test' }));
`;

/** Runs automate in one execution mode, and gives its time and its artifacts without ids and dates. */
function automateIn(mode) {
  const project = createProject({
    'playwright.config.ts': "export default { testDir: 'tests' };\n",
    'tests/.gitkeep': '',
    'agent.mjs': AGENT,
    '_bmad/config.toml': `[modules.tea]\ntea_execution_mode = "${mode}"\n`,
  });
  const agent = ['--agent=custom', `--agent-cmd=${process.execPath}`, '--agent-arg=agent.mjs'];
  const { wall, stdout } = measure(project, [LEAFPROOF, 'automate', ...agent, 'cover the cart']);
  const { generatedFiles, summaryPath, counts } = JSON.parse(stdout);
  const read = (file) => fs.readFileSync(project.path(file), 'utf8');
  const summary = read(summaryPath).replace(/^.*(automate-cli|cli_request_id|lastSaved).*\n/gm, '');
  return { wall, artifacts: { summary, counts, files: generatedFiles.map((file) => [file, read(file)]) } };
}

export default function* parallelWorkers() {
  const [parallel, sequential] = ['subagent', 'sequential'].map(automateIn);
  assert.deepEqual(parallel.artifacts, sequential.artifacts);
  const ratio = parallel.wall / sequential.wall;
  yield {
    label: `two workers of ${seconds(WORK_MS)}, whole command, same artifacts`,
    figures: `subagent ${seconds(parallel.wall)} against sequential ${seconds(sequential.wall)}, ${ratio.toFixed(2)}`,
    target: 'at most 0.6',
    met: ratio <= 0.6,
  };
}
