import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { writeAtomically } from '../../src/host/atomic-write.js';
import { withTemporaryFolder } from '../../src/host/temporary.js';
import { render } from '../../src/output/render.js';
import { finding, verdict } from '../support/verdicts.js';

afterEach(() => vi.unstubAllEnvs());

const found = verdict([finding({ file: 'a.spec.ts' })]);
const sarifResult = async (options) => JSON.parse(await render(found, 'sarif', options)).runs[0].results[0];

test.for([
  ['a plain checkout', ['work/.git/HEAD'], 'app/web/a.spec.ts'],
  ['a checkout with a path', ['work/app/.git/HEAD'], 'web/a.spec.ts'],
  ['a checkout inside another', ['work/.git/HEAD', 'work/app/.git/HEAD'], 'web/a.spec.ts'],
  ['a submodule', ['work/.git/HEAD', 'work/app/.git'], 'app/web/a.spec.ts'],
  ['a repository around the workspace', ['.git/HEAD'], 'app/web/a.spec.ts'],
])('paths on GitHub, with %s', ([, files, expected]) =>
  withTemporaryFolder(async (folder) => {
    const projectRoot = path.join(folder, 'work/app/web');
    fs.mkdirSync(projectRoot, { recursive: true });
    for (const file of files) writeAtomically(path.join(folder, file), '');
    vi.stubEnv('GITHUB_WORKSPACE', path.join(folder, 'work'));
    expect(await render(found, 'github', { projectRoot })).toContain(`file=${expected},`);
    expect((await sarifResult({ projectRoot })).locations[0].physicalLocation.artifactLocation.uri).toBe(expected);
  }),
);

test('SARIF has its fingerprint under the name that code scanning reads', async () => {
  const { partialFingerprints } = await sarifResult({});
  expect(partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]{32}:1$/);
  expect(partialFingerprints.primaryLocationLineHash).toBe(partialFingerprints['leafproof/v1']);
});
