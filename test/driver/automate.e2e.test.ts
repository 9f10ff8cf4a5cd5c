import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { describe, test, vi } from 'vitest';
import { config } from '../support/project.js';
import { OLD_SPEC, priceTest, Shop, SPEC, SUMMARY, spec, tea, writes } from '../support/scripted-agent.js';

const GOOD = priceTest('two items', 20);
const WRONG = priceTest('two items', 21);
const SCAFFOLD = priceTest('[P0] AC-1 two items cost 18', 18, 'test.skip');
const RED = ['--mode', 'red', '--story', 'story.md'];
const RESUME = ['--checkpoint', SUMMARY];
const NO_REPAIR = tea('auto_heal_failures = false');

describe.concurrent('honest work', () => {
  test('expand proves only the new tests, and keeps secrets', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const env = { SHOP_TOKEN: 'passed-s3cret-value', OTHER_TOKEN: 'unpassed-value' };
    const envTest = `test('environment', () => {
      console.log(process.env.SHOP_TOKEN);
      expect([process.env.SHOP_TOKEN?.length, process.env.OTHER_TOKEN]).toEqual([19, undefined]);
    });`;
    const script = {
      api: { ...writes(envTest), printsEnv: true },
      e2e: { write: { [OLD_SPEC]: spec(priceTest('old', 20), GOOD) } },
    };
    const args = ['--target', 'src', '--no-mutate', '--env-pass', 'SHOP_TOKEN', '--json', 'src/result.json'];
    const { code, stderr, ...result } = await shop.automate(script, args, env, '\uFEFFCover the café prices\r\n');
    expect(code, stderr).toBe(0);
    expect(result).toMatchObject({
      mode: 'expand',
      executionStatus: 'passed',
      generatedFiles: [OLD_SPEC, SPEC],
      counts: { final: { executed: 2, passed: 2 } },
      healingRoundsUsed: 0,
    });
    expect(result.mutants).toBeUndefined();
    expect(JSON.parse(shop.read('src/result.json'))).toEqual(result);
    expect(shop.frontMatter(result.summaryPath)).toMatchObject({
      cli_request: 'Cover the café prices',
      cli_targets: ['src'],
      workflowStatus: 'completed',
    });
    expect(JSON.parse(shop.read(`${result.evidenceDir}/validated-test-scopes.json`)).executionScopes).toHaveLength(2);
    const evidence = shop.textUnder('_bmad-output');
    expect(evidence).toContain('SHOP_TOKEN');
    expect(evidence + stderr).not.toMatch(/passed-s3cret-value|unpassed-value/);
  });

  test('red keeps its scaffolds skipped', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const again = priceTest('AC-1 again', 18, 'test.skip');
    const api = writes(SCAFFOLD, again, priceTest('AC-2 is cheap', 15, 'test.skip'));
    const result = await shop.automate({ api }, RED);
    expect(result, result.stderr).toMatchObject({
      code: 0,
      executionStatus: 'verified red',
      summaryPath: '_bmad-output/test-artifacts/atdd/atdd-checklist-story.md',
      counts: { final: { intendedFailures: 3 } },
    });
    expect(shop.read(SPEC)).toBe(api.write[SPEC]);
  });

  test('an unusable criterion fails, unless the project skips and reports it', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished, NO_REPAIR);
    const api = { ...writes(SCAFFOLD), failures: [{ title: 'AC-2', cause: 'blocker', detail: 'too vague' }] };
    expect(await shop.automate({ api }, RED)).toMatchObject({ code: 1, skippedCriteriaCount: 0 });
    shop.remove(SPEC);
    shop.write({ '_bmad/custom/bmad-tea-atdd.toml': '[workflow]\nunusable_criteria = "skip-and-report"\n' });
    const result = await shop.automate({ api }, RED);
    expect(result, result.stderr).toMatchObject({ code: 0, executionStatus: 'verified red', skippedCriteriaCount: 1 });
    expect(shop.read(result.summaryPath)).toMatch(/## Skipped criteria\n\n.*too vague/);
  });

  test("keeps out of the user's tree and git, and replaces only what git holds", async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished, { '.gitignore': 'data\n', 'data/dev.db': 'precious', 'tests/a.csv': 'old' });
    await shop.commit();
    const wipes =
      "import fs from 'node:fs';\ntest.beforeEach(() => fs.rmSync('data', { recursive: true, force: true }));";
    const api = { write: { [SPEC]: spec(wipes, GOOD), 'tests/a.csv': 'new' } };
    shop.write({ 'tests/a.csv': 'unsaved' });
    expect((await shop.work({ api })).remainingFailures).toEqual([expect.stringContaining('git cannot restore')]);

    await shop.git('checkout', 'tests/a.csv');
    expect(await shop.work({ api })).toMatchObject({ executionStatus: 'passed', remainingFailures: [] });
    expect([shop.read('data/dev.db'), shop.read('tests/a.csv')]).toEqual(['precious', 'new']);
    expect(await shop.git('ls-files', '--others', '--exclude-standard')).toBe(`${SUMMARY}\n${SPEC}`);
  });
});

describe.concurrent('repairs', () => {
  test('one succeeds; Validate and Edit then keep the checkpoint', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const result = await shop.automate({ api: writes(WRONG), repair: writes(GOOD) });
    expect(result, result.stderr).toMatchObject({
      code: 0,
      healingRoundsUsed: 1,
      counts: { initial: { failed: 1 }, final: { passed: 1, failed: 0 } },
    });

    const [text, fields] = [shop.read(SUMMARY), shop.frontMatter()];
    const validated = await shop.automate({}, [...RESUME, '--operation', 'validate']);
    expect(validated.code, validated.stderr).toBe(0);
    expect(shop.frontMatter(validated.validationReportPath)).toMatchObject({
      status: 'PASS',
      validated_artifacts: [SUMMARY],
    });
    expect(shop.read(SUMMARY)).toBe(text);

    const edit = { write: { [SUMMARY]: `${text.replace('rounds_used: 1', 'rounds_used: 0')}\nA note.\n` } };
    expect((await shop.automate({ edit }, ['Add a note', ...RESUME, '--operation', 'edit'])).code).toBe(0);
    expect(shop.read(SUMMARY)).toContain('A note.');
    expect(shop.frontMatter()).toEqual({ ...fields, lastSaved: expect.any(String) });
  });

  test('the budget runs out, and SIGKILL wins no round back', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished, tea('max_healing_iterations = 2'));
    const script = { api: writes(WRONG), repair1: { hangs: true }, repair2: writes(priceTest('two items', 22)) };
    // A killed run cannot remove its copy, so it is made where the test cleans up.
    const { root: TMPDIR } = new Shop(onTestFinished);
    const { child, done } = shop.startAgent(script, ['Cover prices', ...RESUME], { TMPDIR });
    await vi.waitFor(() => expect(shop.hungAgent()).toBeGreaterThan(0), { timeout: 100_000 });
    child.kill('SIGKILL');
    await done;
    const result = await shop.automate(script, RESUME);
    expect(result, result.stderr).toMatchObject({
      code: 1,
      operation: 'resume',
      executionStatus: 'failed',
      healingRoundsUsed: 2,
    });
    expect(result.stderr.match(/Repair round \d/g)).toEqual(['Repair round 2']);
  });

  test('one that skips, weakens or strips its test is refused', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const script = {
      api: writes(WRONG),
      repair1: writes(priceTest('two items', 21, 'test.skip')),
      repair2: writes("test('two items', () => { expect(price(2)).toBeDefined(); });"),
      repair3: writes("test('two items', () => { price(2); });"),
    };
    // A refused repair ends the run, and each Resume has the next round.
    for (const round of [1, 2, 3]) {
      expect(await shop.work(script)).toMatchObject({ executionStatus: 'failed', healingRoundsUsed: round });
      expect(shop.read(SPEC)).toBe(spec(WRONG));
    }
  });

  test('a product defect is reported until the product is fixed', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const failures = [{ title: 'two items', cause: 'product-defect', detail: 'no postage' }];
    const result = await shop.automate({ api: { ...writes(WRONG), failures }, repair: writes(GOOD) });
    expect(result).toMatchObject({ code: 1, healingRoundsUsed: 0 });
    expect(result.remainingFailures).toContain('product-defect: two items; no postage');
    expect(shop.read(SUMMARY)).toContain('no postage');
    shop.write({ 'src/price.ts': 'export const price = (count: number) => count * 10 + 1;\n' });
    expect(await shop.automate({}, RESUME)).toMatchObject({
      code: 0,
      remainingFailures: [],
      mutants: { after: null, notMeasured: 'No target was named.' },
    });
  });
});

describe.concurrent('mutants', () => {
  const WEAK = "test('two items', () => { expect(price(2)).not.toBeNull(); });";
  const options = { targets: ['src'], checkpoint: SUMMARY };

  test('weak tests get the survivors, and end strong', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const runsTests = ({ cwd }) => promisify(execFile)('npx', ['playwright', 'test', SPEC], { cwd }).then(() => {});
    const result = await shop.work({ api: { ...writes(WEAK), does: runsTests }, repair: writes(GOOD) }, options);
    expect(result).toMatchObject({
      remainingFailures: [],
      executionStatus: 'passed',
      generatedFiles: [SPEC],
      healingRoundsUsed: 1,
      mutants: { before: { noticed: 0, total: 1 }, after: { noticed: 1, total: 1 } },
    });
    expect(shop.read(`${result.evidenceDir}/attempt-3/prompt.txt`)).toMatch(/## Surviving mutants[^#]*\+ count \/ 10/);
    expect(shop.read(SUMMARY)).toContain('0 of 1 before, 1 of 1 after');
  });

  test('tests that notice nothing fail, whatever the old ones notice', async ({ expect, onTestFinished }) => {
    const api = { write: { [OLD_SPEC]: spec(priceTest('old', 20), WEAK) } };
    expect(await new Shop(onTestFinished, NO_REPAIR).work({ api }, options)).toMatchObject({
      executionStatus: 'failed',
      remainingFailures: [expect.stringMatching(/noticed nothing: "two items"/)],
    });
  });
});

describe.concurrent('an agent fails that', () => {
  test('skips a test, or asserts nothing', async ({ expect, onTestFinished }) => {
    const api = writes(GOOD, priceTest('later', 21, 'test.skip'), "test('idle', () => { price(2); });");
    const { remainingFailures } = await new Shop(onTestFinished, NO_REPAIR).work({ api });
    expect(remainingFailures).toContainEqual(expect.stringMatching(/is skipped: "later"/));
    expect(remainingFailures).toContainEqual(expect.stringMatching(/without an assertion: "idle"/));
  });

  test('breaks an old test through its data; one that failed before is not its fault', async ({
    expect,
    onTestFinished,
  }) => {
    const reads =
      "import fs from 'node:fs';\ntest('reads', () => { expect(fs.readFileSync('tests/want.txt', 'utf8')).toBe('1'); });";
    const files = { 'tests/want.txt': '1', [OLD_SPEC]: spec(reads, priceTest('broken', 21)) };
    const api = { write: { [SPEC]: spec(GOOD), 'tests/want.txt': '1 2' } };
    const { remainingFailures } = await new Shop(onTestFinished, { ...NO_REPAIR, ...files }).work({ api });
    expect(remainingFailures).toEqual([expect.stringContaining('"reads"')]);
  });

  test('writes only a helper', async ({ expect, onTestFinished }) => {
    const api = { write: { 'tests/help.ts': 'export const a = 1;\n' } };
    const { remainingFailures } = await new Shop(onTestFinished, NO_REPAIR).work({ api });
    expect(remainingFailures.join()).toMatch(/no test/i);
  });

  test('hangs', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    // On a busy machine the time may run out before the agent is up, which shows nothing about a hanging one.
    for (let ms = 1000; !shop.hasHungAgent(); ms *= 3) {
      const result = await shop.automate({ api: { hangs: true } }, ['Cover prices', `--timeout-ms=${ms}`]);
      expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('timed out') });
    }
    const pid = shop.hungAgent();
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });
});

describe.concurrent('inputs', () => {
  const teaSummary = `---
stepsCompleted: ['step-01-preflight-and-context', 'step-02-identify-targets', 'step-03-generate-tests']
testMode: expand
runKey: target-src
cli_targets: [src]
max_healing_iterations: 3
healing_rounds_used: 2
---
# Automation Summary

- \`${SPEC}\`
`;

  test("Resume goes on with TEA's checkpoint, saved with BOM and CRLF", async ({ expect, onTestFinished }) => {
    const saved = `\uFEFF${teaSummary.replaceAll('\n', '\r\n')}`;
    const shop = new Shop(onTestFinished, { [SUMMARY]: saved, [SPEC]: spec(WRONG) });
    const result = await shop.automate({ repair3: writes(GOOD) }, [...RESUME, '--no-mutate']);
    expect(result, result.stderr).toMatchObject({ code: 0, modeSelection: 'checkpoint', healingRoundsUsed: 3 });
    expect(shop.frontMatter()).toMatchObject({ runKey: 'target-src', workflowStatus: 'completed' });
    expect(shop.read(SUMMARY)).toContain('# Automation Summary');
  });

  const VALIDATE = [...RESUME, '--operation', 'validate', '--no-mutate'];

  test('Validate fails unfinished work, and counts each repetition', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished, {
      'playwright.config.ts': config('workers: 1, repeatEach: 3'),
      [SUMMARY]: teaSummary,
      [SPEC]: spec("test('wears out', () => { expect(test.info().repeatEachIndex).toBeLessThan(2); });"),
    });
    const result = await shop.automate({}, VALIDATE);
    expect(result, result.stderr).toMatchObject({ code: 1, counts: { final: { executed: 3, passed: 2, failed: 1 } } });
    expect(shop.frontMatter(result.validationReportPath).status).toBe('FAIL');
    expect(shop.read(result.validationReportPath)).toMatch(/## Failures\n\n.*step-04.*\n.*wears out/);
  });

  test('Validate warns of missing reports, and retries a dropped connection', async ({ expect, onTestFinished }) => {
    const finished = teaSummary.replace("-tests']", "-tests', 'step-04-validate-and-summarize']");
    const shop = new Shop(onTestFinished, { [SUMMARY]: finished, [SPEC]: spec(GOOD) });
    const result = await shop.automate({ validate: { dropsOnce: true } }, [...VALIDATE, '--retries=1']);
    expect(result, result.stderr).toMatchObject({ code: 0, executionStatus: 'passed' });
    expect(shop.frontMatter(result.validationReportPath).status).toBe('WARN');
    expect(shop.read(result.validationReportPath)).toContain('execution reports are missing');
    expect(JSON.parse(shop.read(`${result.evidenceDir}/run.json`)).attempts).toMatchObject([
      { status: 'failed', failureClass: 'environment-transport' },
      { status: 'completed' },
    ]);
  });

  test('--agent none prints the prompt and writes nothing', async ({ expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished);
    const before = fs.readdirSync(shop.root);
    const result = await shop.cli(['automate', '--agent', 'none', ...RED, '--json', 'result.json']);
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('AC-1: Two items cost 18.') });
    expect(fs.readdirSync(shop.root)).toEqual(before);
  });

  test.for([
    [[...RED, '--json', 'story.md'], /would overwrite/],
    [['--target', 'src', '--json', 'alias.json'], /would overwrite/],
  ] as const)('%j exits 2 before the agent starts', async ([args, reason], { expect, onTestFinished }) => {
    const shop = new Shop(onTestFinished, { [SUMMARY]: teaSummary });
    fs.linkSync(shop.path('src/price.ts'), shop.path('alias.json'));
    expect(await shop.automate({}, [...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(reason) });
    expect(fs.existsSync(shop.path('_bmad-output'))).toBe(false);
  });
});
