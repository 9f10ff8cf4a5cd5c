import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { extractScope, run, verify } from '../../../src/index.js';
import { globMatcher } from '../../../src/model/globs.js';
import { config, IMPORT, Project, rows } from '../../support/project.js';
import { READERS } from './readers.js';
import { stored, storedProject } from './stored.js';

describe.for(Object.entries(READERS))('%s', ([file, read]) => {
  test('reads the same with a BOM, CRLF and blank lines at its end', async () => {
    const project = storedProject();
    const [text, clean] = [project.read(file), await read(project.root)];
    const blanks = file === 'checkpoint.md' ? '' : '\n\n';
    project.write({ [file]: `\uFEFF${text}${blanks}`.replaceAll('\n', '\r\n') });
    expect(await read(project.root)).toEqual(clean);
  });

  test('names the cause for another encoding, a folder and a pipe', async () => {
    const project = storedProject();
    const [place, text] = [project.path(file), project.read(file)];
    const refusal = (cause) => ({ name: 'LeafproofError', message: expect.stringMatching(`${file}.*${cause}`) });
    for (const bytes of [Buffer.from(`\uFEFF${text}`, 'utf16le'), Buffer.from(`${text}café\n`, 'latin1')]) {
      fs.writeFileSync(place, bytes);
      await expect(read(project.root)).rejects.toMatchObject(refusal('not UTF-8 text'));
    }
    project.remove(file);
    execFileSync('mkfifo', [place]);
    await expect(read(project.root)).rejects.toMatchObject(refusal('a pipe'));
    // A folder of evidence is searched.
    if (file === 'failed-run.json') return;
    project.remove(file);
    fs.mkdirSync(place);
    await expect(read(project.root)).rejects.toMatchObject(refusal('a folder'));
  });
});

test("evidence is found in an artifact's folder that is named like a file, and in any letter case", async () => {
  const project = storedProject();
  project.write({ 'artifacts/run.json/RUN.JSON': stored('passed-run.json') });
  expect(await verify({ projectRoot: project.root, evidence: ['artifacts'] })).toMatchObject({ findings: [] });
});

test('accents match however they are stored, but not in a path argument', async () => {
  const [typed, saved] = ['café'.normalize('NFC'), 'café'.normalize('NFD')];
  const accepted = [{ kind: 'skipped', file: `tests/${typed}.spec.js`, titlePath: [typed] }];
  const project = new Project({
    'playwright.config.js': config(),
    [`tests/${saved}.spec.js`]: `\uFEFF${IMPORT}test.skip('${saved}', () => {});\r\ntest('割引', () => expect(Math.sign(process.pid)).toBe(1));`,
    'leafproof.baseline.json': JSON.stringify({ version: 1, accepted }),
  });
  expect(await run({ projectRoot: project.root })).toMatchObject({ outcome: 'pass', findings: [] });
  await expect(verify({ projectRoot: project.root, paths: [accepted[0].file] })).rejects.toThrow('does not exist');
  expect(globMatcher([typed])(`${saved}/index.js`)).toBe(true);
});

test('a spec in UTF-16 is not taken for an empty one', async () => {
  const project = new Project({ 'playwright.config.js': config(), 'tests/a.spec.js': '' });
  fs.writeFileSync(project.path('tests/a.spec.js'), `\uFEFF${IMPORT}test('a', () => {});`, 'utf16le');
  expect((await extractScope({ projectRoot: project.root })).unresolved).toMatchObject([{ syntaxError: true }]);
});

describe('files of version 1', () => {
  test('open whole', async () => {
    const { root } = storedProject();
    const data = (file) => JSON.parse(stored(file));
    const [, frontMatter, body] = stored('checkpoint.md').split(/^---\n/m);
    expect(await READERS['failed-run.json'](root)).toMatchObject(data('failed-run.json'));
    expect(await READERS['leafproof.baseline.json'](root)).toMatchObject(data('leafproof.baseline.json').accepted);
    expect(await READERS['state.json'](root)).toMatchObject(data('state.json'));
    expect(await READERS['checkpoint.md'](root)).toMatchObject({ fields: parse(frontMatter), body });
  });

  test('give the verdicts that they gave', async () => {
    const { root } = storedProject();
    const verdictOn = (file) => verify({ projectRoot: root, evidence: [file] });
    expect(await verdictOn('passed-run.json')).toMatchObject({ outcome: 'pass', counts: { proven: 2, waived: 1 } });
    expect(rows(await verdictOn('failed-run.json'))).toEqual(['test-failed tests/cart.spec.js']);
  });

  test.for(['failed-run.json', 'leafproof.baseline.json', 'checkpoint.md', 'state.json', 'leafproof.plan.yaml'])(
    '%s of a later version asks for an upgrade',
    async (file) => {
      const project = storedProject();
      const later = project.read(file).replace(/(version"?: ?)1/, (_, field) => `${field}2`);
      project.write({ [file]: later });
      await expect(READERS[file](project.root)).rejects.toThrow(
        'format version is 2, and this leafproof reads version 1',
      );
      expect(project.read(file)).toBe(later);
    },
  );
});
