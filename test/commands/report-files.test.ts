import fs from 'node:fs';
import { expect, test } from 'vitest';
import { reportFiles } from '../../src/commands/report-files.js';
import { scopeCommand } from '../../src/commands/scope.js';
import { render } from '../../src/output/render.js';
import { Project } from '../support/project.js';
import { finding, verdict } from '../support/verdicts.js';

const FILES = {
  'package.json': '{ "name": "leafproof" }',
  'story.md': '# Story\n\n## leafproof: PASS\n',
  'index.html': '<!doctype html>\n<html lang="en"><title>Shop</title>',
  'lint.sarif': '{ "runs": [{ "tool": { "driver": { "name": "eslint" } } }] }',
  'earlier.md': '## leafproof: PASS\n',
  'folder.md/a': '',
};

test.each([
  ['v.pdf', {}, 'must end in one of .json'],
  ['package.json/v.md', {}, 'is a file'],
  ['folder.md', {}, 'is a folder'],
  ['leafproof-report/v.json', {}, 'would read it as evidence'],
  ['leafproof.config.json', {}, 'would read it as evidence or settings'],
  ['package.json', {}, 'not a leafproof report'],
  ['story.md', {}, 'not a leafproof report'],
  ['link/story.md', {}, 'not a leafproof report'],
  ['index.html', {}, 'not a leafproof report'],
  ['lint.sarif', {}, 'not a leafproof report'],
  ['earlier.md', { story: 'link/earlier.md' }, 'reads it'],
  ['new.json', { evidence: ['./new.json'] }, 'reads it'],
])('refuses --report %s with %j', (name, flags, message) => {
  const project = new Project(FILES);
  fs.symlinkSync('.', project.path('link'));
  expect(() => reportFiles({ projectRoot: project.root, report: ['v.md', name], ...flags })).toThrow(message);
});

test.each(
  Object.entries({
    json: 'v.json',
    markdown: 'v.md',
    sarif: 'v.sarif.json',
    html: 'v.HTML',
    stryker: 'v.stryker.json',
  }),
)('replaces its own %s report, also once resaved, and an empty file', async (format, name) => {
  const project = new Project();
  for (const outcome of ['pass', 'failed', 'red-verified']) {
    const own = await render(verdict([finding()], { outcome }), format);
    for (const text of [own, `\uFEFF${own.replaceAll('\n', '\r\n')}`, '']) {
      project.write({ [name]: text });
      expect(reportFiles({ projectRoot: project.root, report: [name] })).toEqual([
        { file: project.path(name), format },
      ]);
    }
  }
});

test('scope has no report without --check', async () => {
  await expect(scopeCommand({ flags: { format: 'html' } })).rejects.toThrow('add --check');
});
