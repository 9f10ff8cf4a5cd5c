// What a user does with an installed leafproof. Each use leaves the project's source as it found it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { run, tool, write } from './shell.mjs';

function assertVerdict(stdout, outcome, kinds) {
  const verdict = JSON.parse(stdout);
  assert.deepEqual([verdict.outcome, verdict.findings.map(({ kind }) => kind)], [outcome, kinds]);
  assert.ok(verdict.counts.owed > 0);
}

async function judges({ exec }, [command, ...args], outcome, kinds = []) {
  const { stdout } = await exec(['leafproof', command, '--format=json', ...args], { code: +(outcome === 'failed') });
  assertVerdict(stdout, outcome, kinds);
}

export async function useScope({ exec }) {
  const { leaves, unresolved } = JSON.parse((await exec(['leafproof', 'scope', '--format=json'])).stdout);
  assert.deepEqual([leaves.length, unresolved], [2, []]);
}

export async function useReporter(project) {
  const env = { VERIFY: '1' };
  const { stderr } = await project.exec(['playwright', 'test', '--grep=prices 1'], { env, code: 1 });
  assert.match(stderr, /prices 2/);
  await judges(project, ['verify'], 'failed', ['not-run']);
  assert.match((await project.exec(['playwright', 'test'], { env })).stderr, /PASS/);
  await judges(project, ['verify'], 'pass');
}

export async function useRun(project) {
  await judges(project, ['run', '--', '--grep=prices 1'], 'failed', ['not-run']);
  await judges(project, ['run'], 'pass');
}

export async function useRed(project) {
  const scaffold = 'tests/discount.spec.ts';
  const imports = fs.readFileSync(path.join(project.suite, 'tests/price.spec.ts'), 'utf8').split('\n\n')[0];
  const expecting = (total) => `${imports}\ntest.skip('discounts', () => { expect(price(2)).toBe(${total}); });\n`;
  write(project.suite, { [scaffold]: expecting(18) });
  await judges(project, ['red', scaffold], 'red-verified');
  write(project.suite, { [scaffold]: expecting(20) });
  await judges(project, ['red', scaffold], 'failed', ['not-red']);
  fs.rmSync(path.join(project.suite, scaffold));
}

export async function useAutomate({ exec, root }) {
  const { stdout } = await exec(['leafproof', 'automate', '--agent=none', '--target=src/price.ts', 'Cover refunds']);
  const skill = fs.readFileSync(new URL('../../skill/expand.md', import.meta.url), 'utf8');
  for (const text of ['Cover refunds', 'src/price.ts', skill.trim().split('\n').at(-1)])
    assert.ok(stdout.includes(text), `The prompt lacks: ${text}`);
  assert.equal((await run(root, ['git', 'status', '--porcelain'])).stdout, '');
}

/** Needs the evidence of a passing run. */
export async function useLibrary({ suite }) {
  const tsc = [tool('tsc'), '--strict', '--skipLibCheck', 'false', '--skipDefaultLibCheck', '--target', 'es2022'];
  for (const flags of [
    ['--module', 'node16', '--noEmit'],
    ['--module', 'esnext', '--moduleResolution', 'bundler', '--noEmit'],
    ['--module', 'nodenext', '--outDir', 'built'],
  ])
    await run(suite, [...tsc, ...flags, 'src/library.ts']);
  assert.deepEqual(JSON.parse((await run(suite, [process.execPath, 'built/library.js'])).stdout), {
    leaves: 2,
    outcome: 'pass',
    units: ['a'],
    reporter: 'function',
    schema: 'leafproof verdict',
    errors: [true, true, true, false],
  });
}

export async function useFromWorkspaceRoot({ root, bins }) {
  const { stdout } = await run(root, [path.join(bins, 'leafproof'), 'run', '--format=json', '--config=packages/e2e']);
  assertVerdict(stdout, 'pass', []);
}

export async function meetRefusal({ exec }) {
  const refusal = /needs Playwright 1\.56 or newer; this is 1\.55/;
  for (const command of ['scope', 'run', 'red', 'init'])
    assert.match((await exec(['leafproof', command], { code: 2 })).stderr, refusal);
  assert.match((await exec(['playwright', 'test'], { env: { VERIFY: '1' }, code: 1 })).stderr, refusal);
}
