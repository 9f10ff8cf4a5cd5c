import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locateConfig } from '../../../src/host/playwright.js';
import { buildInventory } from '../../../src/scope/inventory.js';
import { diskTree } from '../../../src/scope/source-tree.js';
import { loadRules } from '../../../src/workspace/listing.js';
import { leafproofCli, Project, rows } from '../../support/project.js';
import { ROUNDS, SEED } from '../../support/seeds.js';
import { SUITE } from './projects.js';
import { hasProc, Stage } from './stage.js';

const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test'];
const BROKEN = { BROKEN: '1' };

/** Runs Node so that permission bits hold, also for root. */
function restricted(project: Project, args: string[], env = {}) {
  const asRoot = ['--bounding-set=-dac_override', '--inh-caps=-dac_override', process.execPath, ...args];
  return process.getuid() === 0 ? project.start('setpriv', asRoot, env).done : project.node(args, env);
}

function makeReadOnly(project: Project, folder: string, finished) {
  fs.mkdirSync(project.path(folder), { recursive: true });
  fs.chmodSync(project.path(folder), 0o555);
  finished(() => fs.chmodSync(project.path(folder), 0o755));
}

describe.runIf(hasProc).concurrent('a folder that cannot be written', () => {
  test('gives no pass from the old evidence in it, and fails no honest run', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await project.playwright();
    for (const folder of ['leafproof-report', 'node_modules/.cache/leafproof', 'out'])
      makeReadOnly(project, folder, onTestFinished);
    const leafproof = (args: string[], env = {}) => restricted(project, [leafproofCli, ...args], env);
    const warned = { stderr: expect.stringContaining('cannot write evidence') };
    expect(await leafproof(['run', '--format=json'], BROKEN)).toMatchObject({ code: 1, ...warned });
    expect(await leafproof(['verify'])).toMatchObject({ code: 1, stdout: expect.stringContaining('read-only') });
    expect(await leafproof(['run', '--format=json'])).toMatchObject({ code: 0, ...warned });

    const refused = (text: string) => ({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(`^leafproof: .*${text}.*\n$`),
    });
    expect(await leafproof(['run', '--report=out/verdict.json'])).toEqual(refused('/out'));
    for (const command of [['run'], ['red'], ['automate', '--agent=custom', '--agent-cmd=true', 'Cover it']])
      expect(await leafproof(command, { TMPDIR: project.path('out') })).toEqual(refused('Set TMPDIR'));
  });

  test('on a full disk loses the old evidence, which lacks the failure', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await project.playwright();
    const full = new Stage(project, onTestFinished).probe({ fullFolder: project.path('leafproof-report') });
    const { stderr } = await project.node([...PLAYWRIGHT, '--grep', 'a$'], { ...full, ...BROKEN });
    expect(stderr).toContain('no space left');
    expect(rows(await project.json(['verify']))).toContain('no-evidence playwright.config.ts');
    expect(fs.readdirSync(project.path('leafproof-report'))).toEqual(['.gitignore']);
  });

  test("because a file is in its place leaves that file, and the run's own verdict", async ({ onTestFinished }) => {
    const project = new Project({ ...SUITE, 'leafproof-report': 'mine' }, onTestFinished);
    const { code, stderr } = await project.playwright([], { LEAFPROOF_VERIFY: '1' });
    expect([code, stderr]).toEqual([0, expect.stringContaining('cannot write evidence')]);
    expect(rows(await project.json(['verify']))).toContain('unreadable-evidence leafproof-report');
    expect(project.read('leafproof-report')).toBe('mine');
  });
});

test('a damaged cache gives the result of no cache', async () => {
  const project = new Project(SUITE);
  const { root } = project;
  const rules = await loadRules({ cwd: root, config: locateConfig(root) });
  const options = {
    tree: diskTree,
    projectRoot: root,
    configDir: root,
    rules,
    paths: [],
    otherConfigs: async () => undefined,
  };
  const expected = await buildInventory({ ...options, cache: false });
  await buildInventory({ ...options, cache: true });
  const folder = project.path('node_modules/.cache/leafproof');
  const file = path.join(folder, fs.readdirSync(folder)[0]);
  const bytes = fs.readFileSync(file);
  const [seal, json] = bytes.toString().split('\n');
  const edited = (edit) => {
    const stored = JSON.parse(json);
    edit((Object.values(stored.readings)[0] as { leaves: object[] }).leaves);
    return `${seal}\n${JSON.stringify(stored)}`;
  };
  const place = fc.noBias(fc.nat(9_999)).map((share) => Math.floor((share / 10_000) * bytes.length));
  const random = fc.oneof(
    place.map((end) => bytes.subarray(0, end)),
    fc
      .tuple(place, fc.nat(7))
      .map(([at, bit]) => bytes.map((byte, index) => (index === at ? byte ^ (1 << bit) : byte))),
    fc.uint8Array(),
    fc.json().chain((other) => fc.constantFrom(other, `${seal}\n${other}`)),
  );
  const damages = [
    edited((leaves) => leaves.pop()),
    edited((leaves) => leaves[0].at.line++),
    edited((leaves) => leaves[0].titlePath.push('c')),
    ...fc.sample(random, { seed: SEED, numRuns: 40 * ROUNDS }),
  ];
  for (const damaged of damages) {
    fs.writeFileSync(file, damaged);
    expect(await buildInventory({ ...options, cache: true })).toEqual(expected);
    expect(fs.readFileSync(file)).toEqual(bytes);
  }
  fs.rmSync(file);
  fs.mkdirSync(file);
  expect(await buildInventory({ ...options, cache: true })).toEqual(expected);
  expect(fs.readdirSync(folder)).toHaveLength(1);
});
