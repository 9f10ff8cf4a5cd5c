// Takes the dispatch example to `work_done` with the real bd, past each kind of blocker. It needs Linux.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { AGENT_FLAGS, CLI, layOutExample } from '../dispatch-example.mjs';
import { withDatabase } from './database.mjs';

const MARIADB = 'apt-get install mariadb-server, and put /usr/sbin on PATH';
const HOW_TO_INSTALL = {
  bd: 'micromamba create -p DIR -c conda-forge beads, and put DIR/bin on PATH',
  mariadbd: MARIADB,
  mariadb: MARIADB,
  'mariadb-install-db': MARIADB,
  unshare: 'apt-get install util-linux',
  ip: 'apt-get install iproute2',
};

/** bd looks for servers on well-known ports, so the check runs where there is no network but its own loopback. */
function restartOffline() {
  const missing = Object.keys(HOW_TO_INSTALL).filter(
    (name) => spawnSync('sh', ['-c', `command -v ${name}`]).status !== 0,
  );
  for (const name of missing) console.error(`${name} is not on PATH. To get it: ${HOW_TO_INSTALL[name]}`);
  if (missing.length > 0) return 2;
  const flags = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  return (
    spawnSync('unshare', [...flags, process.execPath, import.meta.filename, '--offline'], { stdio: 'inherit' })
      .status ?? 1
  );
}

async function check(scratch, port) {
  const { cwd, origin } = layOutExample(scratch);
  const env = { ...process.env, HOME: scratch, BD_DISABLE_METRICS: '1' };
  // Not synchronous, since this process also carries bd's connection.
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd, env });
  const bd = async (...args) => JSON.parse((await run('bd', ...args, '--json')).stdout);
  const create = async (title, ...flags) => (await bd('create', title, ...flags)).id;
  const mainOfOrigin = async () => (await run('git', '-C', origin, 'log', '--format=%s', 'main')).stdout;

  console.log((await run('bd', 'version')).stdout.trim());
  await run('bd', 'init', '--prefix=shop', `--server-port=${port}`, '--skip-agents', '--skip-hooks');
  await run('git', 'add', '--all');
  await run('git', 'commit', '--allow-empty', '--message=Track work in bd');
  await run('git', 'push', 'origin', 'main');

  const work = await create('Price an order', '--type=epic', '--labels=scenario:@checkout');
  const group = await create('Subtotal', `--parent=${work}`);
  const [red, green] = [{}, {}];
  for (const [name, parent] of Object.entries({ subtotal: group, shipping: work, total: work })) {
    red[name] = await create(`RED: ${name}`, `--parent=${parent}`, '--no-inherit-labels');
    green[name] = await create(`GREEN: ${name}`, `--parent=${parent}`, '--no-inherit-labels', `--deps=${red[name]}`);
  }
  const survey = await create('Survey the carriers');
  const quote = await create('Get a quote', `--parent=${survey}`);
  const external = [green.subtotal, 'external:payments:rounding'];
  await bd('dep', 'add', ...external);
  await bd('dep', 'add', red.shipping, survey, '--type=waits-for');
  await bd('dep', 'add', green.total, quote, '--type=conditional-blocks');
  await bd('dep', 'add', green.total, group);
  await bd('update', red.total, '--defer=+1d');

  const subIssues = [...Object.values(red), ...Object.values(green)];
  const ready = async () =>
    (await bd('ready', '--limit=0'))
      .map(({ id }) => id)
      .filter((id) => subIssues.includes(id))
      .sort();
  /** Its first layer must be what bd calls ready, and it must leave nothing that is. */
  const dispatch = async () => {
    const expected = await ready();
    const args = ['dispatch', work, '--tracker=bd', '--integrate', '--format=json', ...AGENT_FLAGS];
    const { stdout, stderr } = await run(process.execPath, CLI, ...args).catch((failed) => failed);
    assert.ok(stdout, stderr);
    const result = JSON.parse(stdout);
    console.log(
      `${stderr}${result.status}`,
      ...result.failures.map(({ issue, message }) => `\n  ${issue}: ${message}`),
    );
    assert.deepEqual(result.layers[0]?.toSorted(), expected);
    assert.deepEqual(await ready(), []);
    return result;
  };

  const before = await mainOfOrigin();
  const held = await dispatch();
  assert.equal(held.status, 'blocked');
  for (const id of [red.shipping, red.total]) assert.ok(!held.layers.flat().includes(id), `${id} was taken too early`);
  assert.equal(await mainOfOrigin(), before);

  // Not every release holds an issue back for another project's work.
  if (held.layers.flat().includes(green.subtotal))
    console.log('This bd calls an issue with an external blocker ready.');
  else await bd('dep', 'remove', ...external);
  await bd('close', quote);
  await bd('update', red.total, '--defer=');
  assert.equal((await dispatch()).status, 'work_done');
  assert.equal((await mainOfOrigin()).match(/^(test\(red\)|feat\(green\)): /gm).length, subIssues.length);
  const statuses = new Map((await bd('list', '--all', '--limit=0')).map(({ id, status }) => [id, status]));
  for (const id of [...subIssues, group]) assert.equal(statuses.get(id), 'closed', id);
  assert.equal(statuses.get(work), 'open');
}

if (!process.argv.includes('--offline')) process.exit(restartOffline());
execFileSync('ip', ['link', 'set', 'lo', 'up']);
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-bd-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
await withDatabase(scratch, 'shop', (port) => check(scratch, port));
