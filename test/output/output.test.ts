import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { renderScope } from '../../src/output/scope-listing.js';
import { progressOn, screenFor } from '../../src/output/screen.js';
import { renderVerdict } from '../../src/output/terminal.js';
import { groupFindings } from '../../src/output/wording.js';
import { IMPORT, Project } from '../support/project.js';
import { counts, finding, place, verdict } from '../support/verdicts.js';

const SOURCE = `${IMPORT}test.describe('cart', () => {\n  test('adds', () => {});\n});\n`;
const screenOf = (source = SOURCE, color = false) => ({ color, readSource: () => source });
const inventory = (fields) => ({ leaves: [], unresolved: [], uncollected: [], excluded: [], ...fields });

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe('a verdict', () => {
  test('shows the place, code, cause and remedy, and ends with the result', () => {
    const findings = [finding({ projects: ['chromium', 'webkit'], cause: 'The run used --grep.' })];
    const fields = {
      counts: { ...counts, waived: 2, excluded: 1 },
      excluded: [{ file: 'tests/old.spec.ts', reason: 'testIgnore' }],
      notes: ['Only tests/ was owed.'],
    };
    expect(renderVerdict(verdict(findings, fields), screenOf())).toMatchInlineSnapshot(`
      "error not-run: Test has no result
        tests/cart.spec.ts:3:7 › cart › adds [chromium, webkit]
            2 | test.describe('cart', () => {
          > 3 |   test('adds', () => {});
              |       ^
            4 | });
        Cause: The run used --grep.
        Remedy: Run it.

      Excluded on purpose
        tests/old.spec.ts: testIgnore

      Note: Only tests/ was owed.

      FAILED  Not every test is proven: 3 of 4 tests proven, 1 error, 2 waived, 1 file excluded
      "
    `);
  });

  test.each([
    [{ failure: 'tests-failed' }, 'FAILED  The run failed; 3 of 4 tests proven, 0 waived\n'],
    [{ failure: 'could-not-measure' }, 'FAILED  The run could not be measured: 3 of 4 tests proven, 0 waived\n'],
    [{ outcome: 'pass', failure: undefined }, 'PASS  3 of 4 tests proven, 0 waived\n'],
    [{ outcome: 'red-verified', failure: undefined }, 'RED-VERIFIED  3 of 4 tests proven red, 0 waived\n'],
    [
      { outcome: 'pass', failure: undefined, counts: { ...counts, compared: 9, deferred: 5, waived: 1 } },
      'PASS  3 of 4 tests proven, 9 tests compared with the merge base, 1 waived, 5 deferred to other lanes\n',
    ],
    [
      { outcome: 'pass', failure: undefined, static: true, counts: { ...counts, compared: 9 } },
      'PASS  Source only, nothing was run: 9 tests compared with the merge base, 0 waived\n',
    ],
    [{ static: true }, 'FAILED  Source only, nothing was run: 4 tests checked, 0 waived\n'],
  ])('names the result for %j', (fields, line) => {
    expect(renderVerdict(verdict([], fields), screenOf())).toBe(line);
  });

  test('makes one message of a lost shard', () => {
    const lost = Array.from({ length: 3000 }, (_, n) => finding({ file: `${n % 30}.spec.ts`, cause: 'Shard 2/3.' }));
    const text = renderVerdict(verdict(lost), screenOf());
    expect(text).toContain('Test has no result (3,000)');
    expect(text).toContain('and 2,995 more in 30 files');
    expect(text).toContain('3,000 errors, 0 waived (findings shown in 1 group)');
    expect(text.split('\n').length).toBeLessThan(20);
  });

  test('gives each failure its own error, uncoloured and of bounded length', () => {
    const details = ['\x1b[31mExpected: 1\x1b[39m\r\nReceived: 2', 'row\n'.repeat(500)];
    const text = renderVerdict(verdict(details.map((detail) => finding({ kind: 'test-failed', detail }))), screenOf());
    expect(text).toContain('    Expected: 1\n    Received: 2\n');
    expect(text).toContain('and 480 more lines');
  });

  test('frames a shared test in the file that declares it', () => {
    const screen = { color: false, readSource: (file) => (file === 'shared.ts' ? SOURCE : undefined) };
    const text = renderVerdict(verdict([finding({ declaredIn: 'shared.ts' })]), screen);
    expect(text).toContain('tests/cart.spec.ts › shared.ts:3:7 › cart › adds');
    expect(text).toContain("> 3 |   test('adds'");
  });

  test.each([
    ['a whole file', { line: 1, column: 1, titlePath: undefined }, '  tests/cart.spec.ts\n  Remedy:'],
    ['a removed test', { kind: 'removed' }, ':3:7 › cart › adds\n  Remedy:'],
    ['a line that is gone', { line: 99 }, ':99:7 › cart › adds\n  Remedy:'],
  ])('has no code frame for %s', (_, fields, expected) => {
    expect(renderVerdict(verdict([finding(fields)]), screenOf())).toContain(expected);
  });

  test('says the same in colour', () => {
    const [plain, colored] = [false, true].map((color) => renderVerdict(verdict([finding()]), screenOf(SOURCE, color)));
    expect(colored).not.toBe(plain);
    expect(stripVTControlCharacters(colored)).toBe(plain);
  });
});

test('findings are grouped by kind and cause, with errors first', () => {
  const groups = groupFindings([
    finding({ kind: 'skipped', severity: 'warning' }),
    finding({ cause: 'grep' }),
    finding({ kind: 'flaky' }),
    finding({ cause: 'only' }),
    finding({ cause: 'grep' }),
    finding({ kind: 'unfinished-run' }),
  ]);
  expect(groups.map(({ kind, cause, findings }) => [kind, cause, findings.length])).toEqual([
    ['unfinished-run', undefined, 1],
    ['not-run', 'grep', 2],
    ['not-run', 'only', 1],
    ['flaky', undefined, 1],
    ['skipped', undefined, 1],
  ]);
});

test('the scope listing marks unusual tests and explains what it cannot list', () => {
  const listing = inventory({
    leaves: [
      { ...place, projects: [''] },
      { ...place, projects: ['api'], parked: 'fixme' },
      { ...place, projects: [] },
    ],
    unresolved: [
      { file: 'env.spec.ts', line: 2, column: 1, reason: 'The title depends on process.env.' },
      { file: 'bad.spec.ts', line: 1, column: 1, reason: 'Unexpected token', syntaxError: true },
    ],
    uncollected: [{ file: 'lost.spec.tsx', line: 2, column: 1, tests: 2 }],
    excluded: [{ file: 'old.spec.ts', reason: 'testIgnore' }],
  });
  expect(renderScope(listing, screenOf())).toMatchInlineSnapshot(`
    "tests/cart.spec.ts:3:7 › cart › adds
    tests/cart.spec.ts:3:7 › cart › adds [api] (fixme)
    tests/cart.spec.ts:3:7 › cart › adds (in no project)

    File does not parse
      bad.spec.ts
        Unexpected token
      Remedy: Fix the syntax error.

    The source does not say which tests exist
      env.spec.ts:2:1
          1 | import { test, expect } from '@playwright/test';
        > 2 | test.describe('cart', () => {
            | ^
          3 |   test('adds', () => {});
        The title depends on process.env.
      Remedy: Register tests from constants and use test.skip(condition) for the rest, or pass --allow-dynamic.

    No project collects this spec file
      lost.spec.tsx (2 tests)
      Remedy: Widen testMatch or rename the file; Playwright follows no link. If it is left out on purpose, add it to testIgnore.

    Excluded on purpose
      old.spec.ts: testIgnore

    3 tests in 1 file, 2 unresolved, 1 file not collected, 1 file excluded
    "
  `);
});

test("users' text stays text", () => {
  const pieces = [
    '\x1b[2J',
    '\x1b]0;x\x07',
    '\x9b',
    '\n',
    '\r',
    '\u2028',
    '\u202e',
    ' ',
    ':',
    '::error::',
    '#',
    '[',
    'vso',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''));
  const staysText = fc.property(text, (raw) => {
    const named = { ...place, file: raw, line: 1, titlePath: [raw], projects: [raw] };
    const excluded = [{ file: raw, reason: raw }];
    const findings = [finding({ ...named, cause: raw, detail: raw, remedy: raw })];
    const listing = inventory({
      leaves: [named],
      unresolved: [{ ...named, reason: raw }],
      uncollected: [{ file: raw, tests: 1 }],
      excluded,
    });
    const screen = screenOf(raw);
    const output = renderVerdict(verdict(findings, { excluded, notes: [raw] }), screen) + renderScope(listing, screen);
    for (const line of output.split('\n')) expect(line).not.toMatch(/[\p{Cc}\u2028\u202e]|^\s*::|##\w*\[/u);
  });
  fc.assert(staysText, { seed: 1, numRuns: 1000 });
});

describe('a screen', () => {
  test.each([
    [true, {}, true],
    [false, {}, false],
    [true, { NO_COLOR: '1' }, false],
    [true, { NO_COLOR: '' }, true],
    [true, { TERM: 'dumb' }, false],
    [false, { FORCE_COLOR: '1' }, true],
    [true, { FORCE_COLOR: '0' }, false],
  ])('with terminal %s and %j has colour %s', (isTTY, env, color) => {
    for (const name of ['NO_COLOR', 'FORCE_COLOR', 'TERM']) vi.stubEnv(name, env[name]);
    expect(screenFor({ isTTY }, '.').color).toBe(color);
  });

  test('reads source from the project root, without its BOM', () => {
    const screen = screenFor({}, new Project({ 'tests/a.ts': '\ufefftext' }).root);
    expect(screen.readSource('tests/a.ts')).toBe('text');
    expect(screen.readSource('tests/gone.ts')).toBeUndefined();
  });
});

describe('progress', () => {
  function writesDuring(milliseconds, isTTY) {
    vi.useFakeTimers();
    vi.stubEnv('TERM', 'xterm');
    const writes = [];
    const progress = progressOn({ isTTY, columns: 12, write: (text) => writes.push(text) });
    for (let elapsed = 0; elapsed < milliseconds; elapsed++) {
      progress.update(`Read ${elapsed} spec files`);
      vi.advanceTimersByTime(1);
    }
    progress.clear();
    return writes;
  }

  test('rewrites one line that fits, a few times a second, and erases it', () => {
    expect(writesDuring(650, true)).toEqual(['\r\x1b[2KRead 500 sp', '\r\x1b[2KRead 600 sp', '\r\x1b[2K']);
  });

  test('is silent for quick work, and off a terminal', () => {
    expect(writesDuring(400, true)).toEqual([]);
    expect(writesDuring(2000, false)).toEqual([]);
  });
});
