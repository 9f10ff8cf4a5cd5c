import fs from 'node:fs';
import { describe, test } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

const spec = (title) => `${IMPORT}test('${title}', () => {\n  expect(Math.sign(process.pid)).toBe(1);\n});\n`;
const FILES = {
  'playwright.config.ts': config(),
  'app.txt': 'one\ntwo\n',
  ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`tests/${name}/${name}.spec.ts`, spec(name)])),
};

async function cloneOf(origin, finished, autocrlf = false) {
  const clone = new Project({}, finished);
  await clone.git('init', '-q');
  await clone.git('config', 'core.autocrlf', String(autocrlf));
  await clone.git('pull', '-q', origin.root, 'main');
  return clone;
}

const evidenceOf = (jobs) => ['--evidence', ...jobs.map((job) => job.path('leafproof-report'))];

describe.concurrent('many machines', () => {
  test('three shards from three folders pass together, and no two do', async ({ expect, onTestFinished }) => {
    const origin = new Project(FILES, onTestFinished);
    await origin.commit();
    const jobs = await Promise.all([false, true, false].map((autocrlf) => cloneOf(origin, onTestFinished, autocrlf)));
    expect(jobs[1].read('app.txt')).toBe('one\r\ntwo\r\n');
    // As a CRLF checkout looks to a git that does not convert, such as one in a container.
    jobs[2].write(
      Object.fromEntries(Object.entries(FILES).map(([file, text]) => [file, text.replaceAll('\n', '\r\n')])),
    );
    await Promise.all(jobs.map((job, index) => job.record([`--shard=${index + 1}/3`])));

    for (const merger of [origin, jobs[2]])
      expect(await merger.json(['verify', ...evidenceOf(jobs)])).toMatchObject({ findings: [], counts: { proven: 3 } });
    for (const lost of [0, 1, 2]) {
      const { code, stdout } = await origin.cli(['verify', ...evidenceOf(jobs.toSpliced(lost, 1))]);
      expect(code).toBe(1);
      expect(stdout.match(/shard \d\/3/g)).toEqual([`shard ${lost + 1}/3`]);
      expect(stdout.match(/^error /gm)).toHaveLength(1);
    }
  });

  test("a job's file filter may have either separator", async ({ expect, onTestFinished }) => {
    const project = new Project(FILES, onTestFinished);
    await project.record(['tests/', '--shard=1/2']);
    await project.record(['tests/', '--shard=2/2']);
    const file = `leafproof-report/${fs.readdirSync(project.path('leafproof-report')).at(-1)}`;
    const run = JSON.parse(project.read(file));
    project.write({ [file]: JSON.stringify({ ...run, selection: { ...run.selection, filters: ['tests\\'] } }) });
    expect((await project.json(['verify'])).findings).toEqual([]);
  });

  test('lanes that ran on different commits do not merge', async ({ expect, onTestFinished }) => {
    const lanes = { one: { paths: ['tests/a'] }, two: { paths: ['!tests/a'] } };
    const origin = new Project({ ...FILES, 'leafproof.config.json': JSON.stringify({ lanes }) }, onTestFinished);
    await origin.commit();
    const jobs = [await cloneOf(origin, onTestFinished), await cloneOf(origin, onTestFinished)];
    await Promise.all(['one', 'two'].map((lane, index) => jobs[index].cli(['run', '--lane', lane])));
    expect((await origin.json(['verify', ...evidenceOf(jobs)])).findings).toEqual([]);

    fs.cpSync(jobs[0].path('leafproof-report'), origin.path('node_modules/earlier'), { recursive: true });
    await origin.commit('the same files');
    await origin.cli(['run', '--lane', 'two']);
    const mixed = await origin.json(['verify', ...evidenceOf([origin]), 'node_modules/earlier']);
    expect(rows(mixed)).toEqual(['conflicting-evidence playwright.config.ts']);
  });
});
