import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import type { Verdict } from '../../src/model/verdict.js';
import { chromiumOptions } from '../support/chromium.js';
import { checkout, hasLastFailedFile, Project } from '../support/project.js';

const folder = path.join(checkout, 'fixtures/projects/cases');
const names = fs
  .readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

const caseOf = (name) => JSON.parse(fs.readFileSync(path.join(folder, name, 'case.json'), 'utf8'));
const hasConfig = (name) => fs.readdirSync(path.join(folder, name)).some((file) => /config|^e2e$/.test(file));
const kindsOf = (findings) => [...new Set(findings.map(({ kind }) => kind))].sort();

describe.for(['pass', 'red'])('in one %s run', (mode) => {
  const sharing = names.filter((name) => !hasConfig(name) && caseOf(name).mode === mode);
  const cleanups = [];
  let verdict: Verdict;
  afterAll(() => cleanups.forEach((cleanup) => void cleanup()));
  beforeAll(async () => {
    // A project for each case would start a worker for each.
    const config = JSON.stringify({ use: { launchOptions: chromiumOptions() } });
    const project = new Project({ 'playwright.config.ts': `export default ${config};` }, (end) => cleanups.push(end));
    for (const name of sharing) fs.cpSync(path.join(folder, name), project.path(name), { recursive: true });
    verdict = await project.json([mode === 'red' ? 'red' : 'run']);
  }, 180_000);

  test('every finding belongs to a case', ({ expect }) => {
    expect(verdict.findings.filter(({ file }) => !sharing.includes(file.split('/')[0]))).toEqual([]);
  });

  test.for(sharing)('%s', (name, { expect }) => {
    const wanted = caseOf(name);
    const isOwn = ({ file }) => file.startsWith(`${name}/`);
    const findings = verdict.findings.filter(isOwn);
    const errors = findings.filter(({ severity }) => severity === 'error').map(({ file }) => file);
    expect(verdict.tests.filter(isOwn)).not.toEqual([]);
    expect(kindsOf(findings), JSON.stringify([wanted.why, findings])).toEqual(wanted.kinds);
    expect(errors.length > 0).toBe(wanted.expect === 'failed');
    if (wanted.at) expect(errors).toContain(`${name}/${wanted.at}`);
  });
});

test.concurrent.for(names.filter(hasConfig))('%s', async (name, { expect, onTestFinished, skip }) => {
  const project = Project.fromFixture(`cases/${name}`, onTestFinished);
  const wanted = caseOf(name);
  skip(!hasLastFailedFile && JSON.stringify(wanted).includes('--last-failed-file'));

  if (wanted.runs) {
    const exits = [];
    for (const args of wanted.runs) exits.push((await project.record(args)).code);
    expect(Math.max(...exits), "Playwright's exit code").toBe(wanted.playwrightExit);
  }
  if (wanted.after) expect(await project.start('sh', ['-c', wanted.after]).done).toMatchObject({ code: 0 });

  const { outcome, code, findings } = await project.json([
    wanted.mode === 'red' ? 'red' : 'verify',
    ...(wanted.config ? ['--config', wanted.config] : []),
  ]);
  expect({ outcome, code, kinds: kindsOf(findings) }, wanted.why).toEqual({
    outcome: wanted.expect,
    code: wanted.expect === 'failed' ? 1 : 0,
    kinds: wanted.kinds,
  });
  if (wanted.at) expect(findings).toContainEqual(expect.objectContaining({ file: wanted.at, severity: 'error' }));
});
