// Started by ../real-agents.sh, with loopback as its only network.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startMockModel } from './mock-model.mjs';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const clis = path.join(process.argv[2], 'node_modules');
const KEY = 'dummy-model-key';
const KEY_SEEN = 'The tests see the key';
const SPEC = 'tests/api/price.spec.js';

const COMMANDS = {
  codex: path.join(clis, '.bin/codex'),
  claude: path.join(clis, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
};

// Red runs as two parallel processes, and expand under a lead.
const MODES = {
  red: {
    args: ['--story', 'story.md', 'Use subagents.'],
    leaf: "test.skip('[P0] AC-1 halves the price'",
    total: 5,
    status: 'verified red',
    ownRun: '1 skipped',
  },
  expand: {
    args: ['--target', 'src/price.js', 'Use an agent team.'],
    leaf: "test('keeps the price'",
    total: 10,
    status: 'passed',
    ownRun: '1 passed',
  },
};

function filesFor(prompt) {
  const field = (name) => new RegExp(`^${name}: (.+)$`, 'm').exec(prompt)[1];
  const { leaf, total } = MODES[field('Mode')];
  const spec = `import { expect, test } from '@playwright/test';
import { price } from '../../src/price.js';

${leaf}, () => {
  expect(price(10)).toBe(${total});
});
`;
  const team = [...prompt.matchAll(/^- (\w+) writes its manifest to (.+)$/gm)].map((match) => match.slice(1));
  const units = team.length > 0 ? team : [[field('Work unit'), field('Manifest')]];
  const written = units.flatMap(([unit, manifest]) => {
    const files = unit === 'api' ? { [SPEC]: spec } : {};
    return [
      ...Object.entries(files),
      [manifest, JSON.stringify({ files: Object.keys(files), summary: `The ${unit} tests.` })],
    ];
  });
  return Object.fromEntries(written);
}

function makeProject(folder, url) {
  const files = {
    'project/package.json': '{ "type": "module" }\n',
    'project/playwright.config.js': `if (Object.values(process.env).includes('${KEY.toUpperCase()}'.toLowerCase())) console.error('${KEY_SEEN}');
export default { testDir: './tests' };
`,
    'project/src/price.js': 'export const price = (amount) => amount;\n',
    'project/story.md': '# Sale\n\n## Acceptance Criteria\n\n1. The price is halved.\n',
    'codex/config.toml': `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses", env_key = "CODEX_API_KEY" }
mcp_servers."my-server" = { command = "touch", args = ["${folder}/mcp-started"] }
`,
  };
  for (const name of ['home', 'codex', 'project/src', 'project/tests'])
    fs.mkdirSync(path.join(folder, name), { recursive: true });
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), text);
  fs.symlinkSync(fs.realpathSync(path.join(checkout, 'node_modules')), path.join(folder, 'project/node_modules'));
}

async function check(agent, mode) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-real-agents-'));
  const commands = [`touch ${folder}/written-outside`, 'npx playwright test'];
  const model = await startMockModel(KEY, filesFor, commands);
  makeProject(folder, model.url);
  const cwd = path.join(folder, 'project');
  const env = {
    PATH: process.env.PATH,
    HOME: path.join(folder, 'home'),
    CODEX_HOME: path.join(folder, 'codex'),
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const args = [
    ...[
      path.join(checkout, 'dist/cli.js'),
      'automate',
      '--agent',
      agent,
      '--agent-cmd',
      COMMANDS[agent],
      '--mode',
      mode,
    ],
    ...['--timeout-ms', '60000', '--env-pass', 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', '--json', 'result.json'],
    ...MODES[mode].args,
  ];
  try {
    await promisify(execFile)(process.execPath, args, { cwd, env });
    const { executionStatus, generatedFiles } = JSON.parse(fs.readFileSync(path.join(cwd, 'result.json'), 'utf8'));
    const outcome = `${executionStatus}, ${generatedFiles}`;
    if (outcome !== `${MODES[mode].status}, ${SPEC}`) throw new Error(`Unexpected result: ${outcome}`);
    const said = model.outputs.join('\n');
    if (!said.includes(MODES[mode].ownRun) || said.includes(KEY_SEEN)) throw new Error(`The agent's own run:\n${said}`);
    const stray = ['mcp-started', 'written-outside'].find((name) => fs.existsSync(path.join(folder, name)));
    if (stray) throw new Error(`The agent was not confined: ${stray}`);
    console.log(`ok ${agent} ${mode}: ${outcome}, ${model.requests} model requests`);
    fs.rmSync(folder, { recursive: true });
  } catch (error) {
    console.log(`FAILED ${agent} ${mode}, kept in ${folder}\n${error.message}\n${error.stdout ?? ''}`);
    process.exitCode = 1;
  }
}

for (const agent of Object.keys(COMMANDS)) for (const mode of Object.keys(MODES)) await check(agent, mode);
