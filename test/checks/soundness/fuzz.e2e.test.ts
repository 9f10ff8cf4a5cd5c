import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { extractScope, LeafproofError, readEvidence, reconcile, render } from '../../../src/index.js';
import { readCriteria } from '../../../src/project/story/criteria.js';
import { errorTextCleaner } from '../../../src/reporter/error-text.js';
import { causeByMessage } from '../../../src/reporter/failure-cause.js';
import { framesOf } from '../../../src/reporter/reports/json-errors.js';
import { applied, damaged, json, partChange, sample } from './changes.js';
import { READERS } from './readers.js';
import { stored, storedProject } from './stored.js';

const WAYS = ['drop', 'duplicate', 'relabel', 'corrupt', 'rename'];
const PIECES = [
  ...['\n', '\n', '\r\n', ' ', '  ', '\t', '\0', '\uFEFF', 'é', '割', '__proto__', 'constructor', '1e999', '1.'],
  ...['---', '===', '- ', '# ', '> ', '|', '**', '```', '<!--', '-->', ': ', '"', '[', ']', '{', '}', ',', '? '],
  ...['&a ', '*a', '<<: ', '!!set ', '%YAML', 'AC-1', 'AC-2', 'Given ', 'Then ', '## Acceptance Criteria\n'],
];
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

function variantsOf(file: string, text: string) {
  const spliced = fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(8), noise), { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((now, [at, cut, added]) => now.slice(0, at) + added + now.slice(at + cut), text));
  if (file === 'story.md') return fc.oneof(spliced, damaged(Buffer.from(text)));
  const data = parse(file === 'checkpoint.md' ? text.split(/^---$/m)[1] : text);
  const write = (changed) =>
    file === 'checkpoint.md' ? `---\n${stringify(changed)}---\n` : JSON.stringify(changed, null, 1);
  const changed = partChange(data, WAYS).map((change) => write(applied(data, change)));
  return fc.oneof(changed, changed, spliced, damaged(Buffer.from(text)), fc.jsonValue().map(write));
}

test.for(Object.entries(READERS))('%s is read or refused, whatever it holds', async ([file, read]) => {
  const project = storedProject();
  const endings = new Set();
  for (const content of sample(variantsOf(file, project.read(file)), 100)) {
    fs.writeFileSync(project.path(file), content);
    const ending = await read(project.root).then(
      () => 'read',
      (error) => (error instanceof LeafproofError ? 'refused' : `${error.stack}\n${content}`),
    );
    endings.add(ending);
  }
  expect(endings).toEqual(new Set(['read', 'refused']));
  expect(Object.keys(Object.prototype)).toEqual([]);
});

test('any evidence that is read can be judged and shown', async () => {
  const project = storedProject();
  const options = { projectRoot: project.root, evidence: ['changed.json'] };
  const [inventory, data] = [await extractScope(options), JSON.parse(stored('failed-run.json'))];
  for (const change of sample(partChange(data, WAYS), 100)) {
    fs.writeFileSync(project.path('changed.json'), json.write(applied(data, change)));
    const verdict = reconcile(inventory, await readEvidence(options));
    for (const format of ['terminal', 'json', 'github', 'markdown', 'sarif', 'html'] as const)
      expect(await render(verdict, format, options)).not.toBe('');
  }
});

// Each of these takes many minutes where a pattern or a loop is quadratic.
test('a story of one piece repeated up to the limit is read', () => {
  for (const [opening, piece] of [
    ['- a\n', 'And b\n'],
    ['- a ', '<!--'],
    ['- a\n# ', '1'],
  ]) {
    const story = `## Acceptance Criteria\n${opening}${piece.repeat(1_000_000 / piece.length)}`;
    expect(readCriteria(story, 'story.md')[0].id).toBe('AC-1');
  }
});

test('an error message of one piece repeated is read', () => {
  expect(causeByMessage('Locator:\n'.repeat(300_000))).toBe('exception');
  expect(framesOf({ message: `  at ${'a ('.repeat(500_000)}` })).toEqual([]);
  expect(errorTextCleaner('/project')(`a${'\n'.repeat(1_000_000)}b`)).toHaveLength(2_001);
});
