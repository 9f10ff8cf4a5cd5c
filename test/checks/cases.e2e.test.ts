import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { checkout, hasLastFailedFile, Project } from '../support/project.js';

const folder = path.join(checkout, 'fixtures/projects/cases');
const names = fs
  .readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

test.concurrent.for(names)('%s', async (name, { expect, onTestFinished, skip }) => {
  const project = Project.fromFixture(`cases/${name}`, onTestFinished);
  const wanted = JSON.parse(project.read('case.json'));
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
  const kinds = [...new Set(findings.map(({ kind }) => kind))].sort();
  expect({ outcome, code, kinds }, wanted.why).toEqual({
    outcome: wanted.expect,
    code: wanted.expect === 'failed' ? 1 : 0,
    kinds: wanted.kinds,
  });
  if (wanted.at) expect(findings).toContainEqual(expect.objectContaining({ file: wanted.at, severity: 'error' }));
});
