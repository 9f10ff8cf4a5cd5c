import assert from 'node:assert/strict';
import path from 'node:path';
import { extendEvidence } from './evidence.mjs';
import { alternate, measure } from './measure.mjs';
import { commitAll, git, LEAFPROOF } from './project.mjs';

const AGENT = path.join(import.meta.dirname, 'agent.mjs');
/** CommonJS by its name, so that a spec of either format can import it. */
const PRODUCT = 'bench-product/value.cjs';
const PLAN = {
  version: 1,
  work: [
    {
      id: 'work',
      title: 'One behaviour',
      issues: [
        { id: 'red', title: 'RED: value' },
        { id: 'green', title: 'GREEN: value', needs: ['red'] },
      ],
    },
  ],
};

/** The files that each phase of one new behaviour writes, with its spec beside `neighbour`. */
function behaviourBeside(neighbour) {
  const folder = path.posix.dirname(neighbour);
  const spec = path.posix.join(folder, `bench-${path.posix.basename(neighbour)}`);
  const header = "import { expect, test } from '@playwright/test';\n";
  const phase = (declare, value) => ({
    [PRODUCT]: `exports.value = () => ${value};\n`,
    [spec]: `${header}import product from './${path.posix.relative(folder, PRODUCT)}';
${declare}('gives one', () => { expect(product.value()).toBe(1); });\n`,
  });
  const api = { [spec]: `${header}test('adds', () => { expect(Math.sign(process.pid)).toBe(1); });\n` };
  return { spec, edits: { red: phase('test.skip', 0), green: phase('test', 1), api } };
}

/** Commits the project as `base`, then the behaviour's two phases, each under its own tag. */
function commitHistory(project, config, edits) {
  project.write({
    'leafproof.plan.yaml': JSON.stringify(PLAN),
    'leafproof.config.json': JSON.stringify({ config }),
    'node_modules/bench-edits.json': JSON.stringify(edits),
  });
  commitAll(project);
  git(project, 'tag', 'base');
  for (const [tag, message] of [
    ['red', 'test(red): value'],
    ['green', 'feat(green): value'],
  ]) {
    project.write(edits[tag]);
    commitAll(project, message);
    git(project, 'tag', tag);
  }
}

function commandsOn(project, spec) {
  const agentArgs = [AGENT, project.path('node_modules/bench-edits.json')];
  const agent = { agent: 'custom', agentCmd: process.execPath, agentArgs };
  const agentFlags = ['--agent=custom', `--agent-cmd=${process.execPath}`, ...agentArgs.map((a) => `--agent-arg=${a}`)];
  const is = (expected) => (result) => (result.outcome ?? result.executionStatus ?? result.status) === expected;
  const lists = ({ leaves }) => leaves.some(({ file }) => file === spec);
  const judges = ({ counts }) => counts.proven > 0;
  const proveAll = () => extendEvidence(project, spec);
  const paths = [spec];
  return [
    { name: 'scope, cold', cli: ['scope'], call: ['extractScope'], holds: lists, cold: true },
    { name: 'scope', cli: ['scope'], call: ['extractScope'], holds: lists },
    { name: 'scope --check', cli: ['scope', '--check'], call: ['checkScope'], holds: ({ outcome }) => outcome },
    { name: 'verify', cli: ['verify'], call: ['verify'], holds: judges, prepare: proveAll },
    { name: 'stop-hook', cli: ['stop-hook'], input: '{}', holds: (answer) => !answer.systemMessage, prepare: proveAll },
    { name: 'diff', cli: ['diff', '--since=base'], call: ['diff', { since: 'base' }], holds: is('pass') },
    { name: 'init', cli: ['init'], call: ['init'], holds: ({ config }) => config },
    { name: 'run', cli: ['run', spec], call: ['run', { paths }], holds: is('pass') },
    { name: 'red', at: 'red', cli: ['red', spec], call: ['red', { paths }], holds: is('red-verified') },
    { name: 'gate', cli: ['gate', '--base=base'], call: ['gate', { base: 'base' }], holds: is('pass') },
    {
      name: 'automate',
      at: 'base',
      cli: ['automate', ...agentFlags, 'cover it'],
      call: ['automate', { ...agent, request: 'cover it' }, 'leafproof/driver'],
      holds: is('passed'),
    },
    {
      name: 'dispatch',
      at: 'base',
      cli: ['dispatch', 'work', ...agentFlags],
      call: ['dispatch', { ...agent, workId: 'work' }, 'leafproof/driver'],
      holds: is('drained'),
    },
  ];
}

function cliArgs([command, ...rest]) {
  const alwaysJson = ['automate', 'stop-hook'].includes(command);
  return [LEAFPROOF, command, ...(alwaysJson ? [] : ['--format=json']), ...rest];
}

export function libraryArgs([name, options = {}, entry = 'leafproof']) {
  const call = `import { ${name} } from '${entry}'; console.log(JSON.stringify(await ${name}(${JSON.stringify(options)})));`;
  return ['--input-type=module', '--eval', call];
}

/**
 * Adds one behaviour to a suite, and yields each command once the project is ready for it, with a function that times
 * it through the CLI and one through the library. Only that behaviour's test is run, so the suite needs neither its app
 * nor its packages.
 */
export function* readyCommands(project, config) {
  const listing = measure(project, cliArgs(['scope', ...(config ? ['--config', config] : [])]));
  const { leaves } = JSON.parse(listing.stdout);
  const { spec, edits } = behaviourBeside(leaves[leaves.length >> 1].file);
  commitHistory(project, config, edits);
  const wanted = new RegExp(process.env.BENCH_COMMANDS ?? '');
  for (const { name, at = 'green', cli, call, input, holds, prepare, cold } of commandsOn(project, spec)) {
    if (!wanted.test(name)) continue;
    git(project, 'checkout', '-qf', '-B', 'main', at);
    prepare?.();
    const take = (args) => () => {
      git(project, 'checkout', '-qf', '-B', 'main', at);
      git(project, 'clean', '-qfd');
      git(project, 'update-ref', '-d', 'refs/heads/bc/work');
      project.remove('.git/leafproof');
      if (cold) project.remove('node_modules/.cache/leafproof');
      const taken = measure(project, args, { input, exitCodes: [0, 1] });
      assert.ok(holds(JSON.parse(taken.stdout || '{}')), `${name} gave ${taken.stdout.slice(0, 2000)}`);
      return taken;
    };
    yield { name, tests: leaves.length, timeCli: take(cliArgs(cli)), timeLibrary: call && take(libraryArgs(call)) };
  }
}

export function* timeCommands(project, config) {
  for (const { name, tests, timeCli, timeLibrary } of readyCommands(project, config)) {
    const [viaCli, viaLibrary] = alternate(tests > 10_000 ? 1 : 3, timeCli, ...(timeLibrary ? [timeLibrary] : []));
    yield { name, viaCli, viaLibrary };
  }
}
