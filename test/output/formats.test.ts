import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { renderAnnotations } from '../../src/output/github.js';
import { renderMarkdown } from '../../src/output/markdown.js';
import { render } from '../../src/output/render.js';
import { renderSarif } from '../../src/output/sarif.js';
import { finding, verdict, verdictSaying } from '../support/verdicts.js';

const screenOf = (source = '') => ({ color: false, readSource: () => source });
const many = (length, fields) => Array.from({ length }, (_, n) => finding({ line: n + 2, ...fields(n) }));
const annotations = (findings) => renderAnnotations(verdict(findings), screenOf(), 'web').trimEnd().split('\n');
const sarifRun = (findings) => JSON.parse(renderSarif(verdict(findings), screenOf(), 'web')).runs[0];

describe('annotations', () => {
  test('escape what ends a property or a message', () => {
    expect(annotations([finding({ file: 'a,b:c.ts', titlePath: ['100%0A'], detail: 'x\ny' })])).toEqual([
      '::error file=web/a%2Cb%3Ac.ts,line=3,col=7,title=leafproof not-run%3A Test has no result::a,b:c.ts:3:7 › 100%250A%0Ax%0Ay%0ARemedy: Run it.',
    ]);
  });

  test('mark no line for a removed test', () => {
    expect(annotations([finding({ kind: 'removed' })])[0]).toMatch(/^::error file=[^,]+,title=/);
  });

  test('are one for a lost shard', () => {
    const lines = annotations(many(3000, () => ({ cause: 'there is no evidence from shard 2/3' })));
    expect(lines).toEqual([expect.stringMatching(/\(3%2C000\).*2,995 more.*shard 2\/3/)]);
  });

  test("mark each finding's own line while there is room, and count the rest", () => {
    const lines = annotations(many(25, () => ({ kind: 'skipped' })));
    expect(lines.map((line) => Number(/line=(\d+)/.exec(line)[1]))).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    expect(lines[9]).toContain('Test is skipped (16)');
  });

  test("stay within GitHub's limits", () => {
    const long = 'x'.repeat(9000);
    const lines = annotations(
      many(60, (n) => ({ severity: n % 2 ? 'error' : 'warning', cause: n + long, detail: long, titlePath: [long] })),
    );
    expect(lines.map((line) => line.split(' ')[0])).toEqual([
      ...Array(10).fill('::error'),
      ...Array(10).fill('::warning'),
    ]);
    expect(lines[9]).toContain('21 more');
    for (const line of lines) expect(line.split('::')[2].length).toBeLessThan(4096);
  });
});

test('Markdown fits a pull request comment, and says that it was cut', () => {
  const text = renderMarkdown(verdict(many(3000, (n) => ({ cause: `cause ${n}` }))), screenOf());
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/^## leafproof: FAILED\n\n.*3,000 errors.*cut for length/s);
});

describe('SARIF', () => {
  test('points at a rule and at an encoded path, and holds no link or placeholder', () => {
    const run = sarifRun([finding({ declaredIn: 'my tests/[id]#é.ts', message: '[a](b) {0}' })]);
    const [{ ruleIndex, locations, message }] = run.results;
    expect(run.tool.driver.rules[ruleIndex].id).toBe('not-run');
    expect(locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: 'web/my%20tests/%5Bid%5D%23%C3%A9.ts', uriBaseId: '%SRCROOT%' },
      region: { startLine: 3, startColumn: 7 },
    });
    expect(message.text).toBe('\\[a\\](b) {{0}}\nRemedy: Run it.');
  });

  test('has distinct fingerprints that survive a move', () => {
    const prints = (line) =>
      sarifRun([{}, {}, { titlePath: ['other'] }].map((fields) => finding({ line, ...fields }))).results.map(
        ({ partialFingerprints }) => partialFingerprints['leafproof/v1'],
      );
    expect(new Set(prints(3)).size).toBe(3);
    expect(prints(40)).toEqual(prints(3));
  });
});

describe("users' text", () => {
  const pieces = [
    ...['`', '```', '|', '\\', '\n', '\r', ' ', '# ', '**', '_', '~~', '$', '&amp;', '@team', '#12', ':tada:'],
    ...['<img src=x>', '</script>', '<!--', '[a](b)', 'www.example.com', '::error::', '##[error]', '%0A', '\x1b[2J'],
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => `Z${parts.join('')}`);

  /** What a reader sees outside code, with the tags around it. */
  const outsideCode = (text) =>
    marked.parse(renderMarkdown(verdictSaying(text), screenOf(text))).replace(/<code[^>]*>[^<]*<\/code>/g, '');
  const tagsOf = (page) => page.match(/<[^>]*>/g);

  test('makes no Markdown, mention, link or table cell', () => {
    const plain = tagsOf(outsideCode('Z'));
    const staysText = fc.property(texts, (text) => {
      const page = outsideCode(text);
      expect(tagsOf(page)).toEqual(plain);
      expect(page).not.toMatch(/@team|#12|:tada:|www|\$/);
      expect(page).toMatch(/<td>✓ <\/td>/);
    });
    fc.assert(staysText, { seed: 1, numRuns: 500 });
  });

  test('makes no workflow command in any format, and survives JSON', async () => {
    const staysText = fc.asyncProperty(texts, async (text) => {
      const hostile = verdictSaying(text);
      for (const format of ['json', 'markdown', 'sarif', 'html'])
        expect(await render(hostile, format)).not.toMatch(/^\s*::|##\w*\[|(?![\n\t])\p{Cc}/mu);
      expect(await render(hostile, 'github')).toMatch(/^::error file=[^:,]*,line=1,col=7,title=[^:,]*::\P{Cc}*\n$/u);
      expect(JSON.parse(await render(hostile, 'json'))).toEqual(hostile);
    });
    await fc.assert(staysText, { seed: 1, numRuns: 200 });
  });
});

test('the library refuses an unknown format', async () => {
  await expect(render(verdict([]), 'pdf')).rejects.toMatchObject({ name: 'LeafproofError', code: 'usage' });
});

test("Markdown keeps a sentence's punctuation out of the code that it follows", () => {
  const notes = ['Compared with origin/main, not origin/next.'];
  expect(renderMarkdown({ ...verdict([]), notes }, screenOf())).toContain('with `origin/main`, not `origin/next`.');
});
