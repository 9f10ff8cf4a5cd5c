import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkout, config, IMPORT, Project } from '../support/project.js';

const read = (file) => fs.readFileSync(path.join(checkout, file), 'utf8');
const action = parse(read('action.yml'));
const [step] = action.runs.steps;
const documented = Object.fromEntries(
  [...read('docs/guides/ci.md').matchAll(/```yaml\n# (\S+)\n(.*?)```/gs)].map(([, file, text]) => [file, text]),
);
const has = (program) => !spawnSync(program, ['--version']).error;

/** Runs the action's script as the runner does. */
function runAction(project, inputs) {
  const env = Object.entries(step.env).map(([name, expression]) => {
    const [, input] = /^\$\{\{ inputs\.(\S+) }}$/.exec(expression);
    return [name, inputs[input] ?? action.inputs[input].default ?? ''];
  });
  const shell = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run];
  return project.start('bash', shell, Object.fromEntries(env)).done;
}

/** A project whose leafproof only prints its arguments. */
function echoingProject({ onTestFinished }) {
  const project = new Project({}, onTestFinished);
  fs.unlinkSync(project.path('node_modules/leafproof'));
  project.write({
    'node_modules/leafproof/package.json': '{}',
    'node_modules/leafproof/dist/cli.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
  });
  return project;
}

describe.concurrent('action.yml', () => {
  test('verifies shards, writes reports, and fails without one', async (context) => {
    const spec = `${IMPORT}test('t', () => { expect(Math.sign(process.pid)).toBe(1); });`;
    const files = { 'playwright.config.ts': config(), 'tests/a.spec.ts': spec, 'tests/b.spec.ts': spec };
    const project = new Project(files, context.onTestFinished);
    await project.commit();
    for (const n of [1, 2]) await project.record([`--shard=${n}/2`], { LEAFPROOF_OUTPUT_DIR: `shard ${n}` });
    const inputs = { evidence: 'shard 1\r\n\n  shard 2\n', since: 'main', approved: 'true', reports: 'my verdict.md' };
    expect(await runAction(project, inputs)).toMatchObject({ code: 0, stdout: expect.stringContaining('PASS') });
    expect(project.read('my verdict.md')).toMatch(/pass/i);
    expect(await runAction(project, { evidence: 'shard 1' })).toMatchObject({ code: 1 });
  });

  test('hands hostile inputs over as text', async (context) => {
    expect(step.run).not.toContain('${{');
    const project = echoingProject(context);
    const text = `$(touch a) \`touch b\`"; touch c; ' * \\ --approved`;
    const lines = `${text}\n--approved`;
    const inputs = { paths: lines, evidence: lines, reports: text, config: text, lane: text, since: lines };
    expect(JSON.parse((await runAction(project, inputs)).stdout)).toEqual([
      'verify',
      text,
      './--approved',
      `--evidence=${text}`,
      '--evidence=--approved',
      `--report=${text}`,
      `--config=${text}`,
      `--lane=${text}`,
      `--since=${lines}`,
    ]);
    expect(fs.readdirSync(project.root)).toEqual(['node_modules']);
  });

  test('approves only on true, and refuses what it does not know', async (context) => {
    const project = echoingProject(context);
    const { stdout } = await runAction(project, { command: 'diff', since: 'main', approved: 'true' });
    expect(JSON.parse(stdout)).toEqual(['diff', '--since=main', '--approved']);
    const refusal = (text) => ({ code: 2, stdout: expect.stringContaining(text) });
    const gate = await runAction(project, { command: 'gate', since: 'main', approved: 'true', paths: 'e2e' });
    expect(JSON.parse(gate.stdout)).toEqual(['gate', 'e2e', '--base=main', '--approved']);
    const mutate = {
      command: 'mutate',
      since: 'main',
      targets: 'a b\nc',
      all: 'true',
      'min-score': '80',
      shard: '1/2',
    };
    expect(JSON.parse((await runAction(project, mutate)).stdout).join()).toBe(
      'mutate,--target=a b,--target=c,--since=main,--min-score=80,--shard=1/2,--all',
    );
    expect(await runAction(project, { command: 'gate' })).toMatchObject(refusal('since input'));
    expect(await runAction(project, { approved: 'no' })).toMatchObject(refusal('true or false'));
    expect(await runAction(project, { command: 'verify --approved' })).toMatchObject(refusal('command input'));
    project.remove('node_modules/leafproof');
    expect(await runAction(project, {})).toMatchObject(refusal('not installed'));
  });
});

describe.concurrent('the documented pipelines', () => {
  test.runIf(has('actionlint'))('pass actionlint', async (context) => {
    const project = new Project(documented, context.onTestFinished);
    await project.commit();
    expect(fs.readdirSync(project.path('.github/workflows'))).toHaveLength(2);
    expect(await project.start('actionlint', []).done).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test.runIf(has('shellcheck'))("pass shellcheck, as does the action's script", () => {
    for (const input of [step.run, ...parse(documented['.gitlab-ci.yml']).verify.script])
      expect(spawnSync('shellcheck', ['--shell=bash', '-'], { input, encoding: 'utf8' }).stdout).toBe('');
  });

  test('the GitLab job approves only the named commit', async (context) => {
    const project = new Project({}, context.onTestFinished);
    const script = `npx() { echo "$@"; }\n${parse(documented['.gitlab-ci.yml']).verify.script[0]}`;
    const words = async (env) =>
      (await project.start('bash', ['-ec', script], { CI_COMMIT_SHA: 'b', ...env }).done).stdout;
    const request = { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'base' };
    expect(await words({})).toMatch(/\.html\n$/);
    expect(await words({ ...request, APPROVED_COMMIT: 'a' })).toMatch(/--since base\n$/);
    expect(await words({ ...request, APPROVED_COMMIT: 'b' })).toMatch(/--since base --approved\n$/);
  });
});
