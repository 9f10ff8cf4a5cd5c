import fs from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { describe, expect, test, vi } from 'vitest';
import { redactVerdict, render } from '../../src/output/render.js';
import { logProgressOn } from '../../src/output/screen.js';
import { renderStrykerReport } from '../../src/output/stryker.js';
import { renderVerdict } from '../../src/output/terminal.js';
import { resultSentence } from '../../src/output/wording.js';
import { factsOfMutants } from '../../src/reconcile/rules/mutants.js';
import { verdictOf } from '../../src/reconcile/verdict.js';
import { violations } from '../support/schemas.js';

const source = 'export function isFree(total) {\n  return total > 50;\n}\n';
const screen = { color: false, readSource: (file) => (file === 'src/cart.js' ? source : undefined) };
const leaf = (title, line) => ({ file: 'tests/cart.spec.ts', titlePath: [title], line, column: 1 });
const [strong, weak] = [leaf('ships free', 3), leaf('shows the cart', 9)];
const mutant = (status, fields = {}) => ({
  id: status,
  file: 'src/cart.js',
  line: 2,
  column: 10,
  endLine: 2,
  endColumn: 20,
  mutator: 'EqualityOperator',
  original: 'total > 50',
  replacement: 'total >= 50',
  status,
  ranBy: [],
  ...fields,
});
const noticed = mutant('noticed', { noticedBy: strong });
const unnoticed = mutant('unnoticed', { ranBy: [strong, weak] });
const judge = (results, options = {}) => verdictOf(factsOfMutants({ results, ...options }));
const kinds = ({ findings }) => findings.map(({ severity, kind }) => `${severity} ${kind}`);

describe('the verdict on mutants', () => {
  test('passes when each is noticed or ignored', () => {
    const verdict = judge([noticed, mutant('ignored', { reason: 'equivalent' })]);
    expect(verdict).toMatchObject({ outcome: 'pass', findings: [] });
    expect(resultSentence(verdict)).toBe('1 of 1 mutant noticed (100%), 1 ignored, 0 waived');
  });

  test("fails at the product's line for each survivor, and lists only the test that noticed nothing", () => {
    const verdict = judge([noticed, unnoticed, mutant('unreached', { line: 3 })]);
    expect(verdict).toMatchObject({ outcome: 'failed', failure: 'not-proven' });
    expect(verdict.findings).toMatchObject([
      { kind: 'unnoticed-mutant', severity: 'error', file: 'src/cart.js', line: 2 },
      { kind: 'unreached-mutant', severity: 'error', file: 'src/cart.js', line: 3 },
      { kind: 'noticed-nothing', severity: 'warning', ...weak },
    ]);
    expect(violations('verdict', verdict)).toEqual([]);
  });

  test.for([
    [0, 'pass'],
    [66.66, 'pass'],
    [66.67, 'failed'],
    [undefined, 'failed'],
  ])('two of three with a minimum of %s is %s', ([minScore, outcome]) => {
    const verdict = judge([noticed, noticed, mutant('unreached'), mutant('ignored')], { minScore });
    expect(verdict).toMatchObject({ outcome, counts: { waived: outcome === 'pass' ? 1 : 0 } });
    expect(kinds(verdict)).toEqual([`${outcome === 'pass' ? 'warning' : 'error'} unreached-mutant`]);
  });

  test('a score that equals the minimum is enough, and one survivor in many never reads as 100%', () => {
    expect(judge([noticed, unnoticed], { minScore: 50 }).outcome).toBe('pass');
    expect(resultSentence(judge([...Array(30_000).fill(noticed), unnoticed]))).toMatch(/^Not every fault.*\(99\.99%\)/);
  });

  test('code that never loaded is not measured, whatever the minimum', () => {
    const neverLoaded = { file: 'playwright.config.ts', line: 1, column: 1 };
    const verdict = judge([mutant('unreached')], { neverLoaded, minScore: 0 });
    expect(verdict).toMatchObject({ failure: 'could-not-measure', mutants: [] });
    expect(kinds(verdict)).toEqual(['error not-instrumented']);
  });

  test('files in other languages are counted and named', () => {
    const verdict = judge([], { notMutated: ['api/a.py', 'api/b.go'] });
    expect(verdict.notes).toEqual(['2 files not mutated: api/a.py, api/b.go.']);
    expect(resultSentence(verdict)).toBe('no mutant was judged, 2 files not mutated, 0 waived');
  });

  test('a long block and many tests are cut', () => {
    const ranBy = Array.from({ length: 40 }, (_, index) => leaf(`t${index}`, index + 1));
    const [{ detail }] = judge([mutant('unnoticed', { original: 'x();\r\n'.repeat(99), ranBy })]).findings;
    expect(detail.split('\n')).toHaveLength(13);
    expect(detail).toMatch(/^40 tests ran[^\r]*… and 35 more$/);
  });
});

describe('a survivor as shown', () => {
  const verdict = judge([noticed, unnoticed]);

  test('has its line, its diff and the tests that stayed green', () => {
    expect(renderVerdict(verdict, screen)).toContain(`  src/cart.js:2:10
      1 | export function isFree(total) {
    > 2 |   return total > 50;
        |          ^
      3 | }
    2 tests ran \`total >= 50\` and stayed green
    - total > 50
    + total >= 50
    tests/cart.spec.ts:3:1 › ships free
    tests/cart.spec.ts:9:1 › shows the cart
`);
  });

  test.for(['github', 'markdown', 'sarif', 'html', 'json'])('in %s', async (format) => {
    expect(await render(verdict, format)).toMatch(/\+ total (>|&gt;|&#62;)= 50[\s\S]*ships free/);
  });

  test('loses its secrets', () => {
    const redact = (text) => text.replaceAll('total', '***');
    const redacted = redactVerdict(verdict, redact);
    expect(JSON.stringify(redacted) + renderStrykerReport(redacted, { ...screen, redact })).not.toContain('total');
  });

  test('in the report schema that Stryker publishes', () => {
    const file = createRequire(import.meta.url).resolve(
      'mutation-testing-report-schema/mutation-testing-report-schema.json',
    );
    const validate = new Ajv({ validateFormats: false, strict: false }).compile(
      JSON.parse(fs.readFileSync(file, 'utf8')),
    );
    const report = JSON.parse(
      renderStrykerReport(judge([noticed, unnoticed, mutant('unreached'), mutant('ignored')]), screen),
    );
    expect(validate(report) ? [] : validate.errors).toEqual([]);
    expect(validate({ ...report, files: { a: {} } })).toBe(false);
    expect(report.files['src/cart.js']).toMatchObject({
      source,
      mutants: [
        {
          status: 'Killed',
          killedBy: ['0'],
          location: { start: { line: 2, column: 10 }, end: { line: 2, column: 20 } },
        },
        { status: 'Survived', coveredBy: ['0', '1'] },
        { status: 'NoCoverage' },
        { status: 'Ignored' },
      ],
    });
    expect(report.testFiles[strong.file].tests).toEqual([
      { id: '0', name: 'ships free' },
      { id: '1', name: 'shows the cart' },
    ]);
  });
});

test('a log gets a line of progress every ten seconds, and a terminal none', ({ onTestFinished }) => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const written = [];
  const update = logProgressOn({ write: (text) => written.push(text) });
  for (const seconds of [1, 10, 19, 21]) {
    clock.mockReturnValue(seconds * 1000);
    update(`at ${seconds}`);
  }
  expect(written).toEqual(['at 10\n', 'at 21\n']);
  vi.stubEnv('TERM', 'xterm');
  expect(logProgressOn({ isTTY: true })).toBeUndefined();
});
