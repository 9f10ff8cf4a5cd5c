import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentFrom } from '../../src/driver/agents/create-agent.js';
import { redactorFor } from '../../src/driver/agents/secrets.js';
import { onlyAdds } from '../../src/driver/automate/apply-work.js';
import { previewPrompt } from '../../src/driver/automate/automate.js';
import { backupOf, readBackup } from '../../src/driver/automate/backup.js';
import { isClaimed } from '../../src/driver/automate/claims.js';
import { create } from '../../src/driver/automate/create.js';
import { EvidenceFolder } from '../../src/driver/automate/evidence-folder.js';
import { resolveOptions } from '../../src/driver/automate/options.js';
import { rulesOf } from '../support/memory.js';
import {
  OLD_SPEC,
  priceTest,
  Shop,
  SPEC,
  SUMMARY,
  scriptedAgent,
  spec,
  tea,
  writes,
} from '../support/scripted-agent.js';

const GOOD = priceTest('two items', 20);
const WRONG = priceTest('two items', 21);
const HELPER = { write: { 'tests/help.ts': 'export const a = 1;\n' } };
const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff, 0xfe]);
const SECRET = 'shop_dummy_0123456789';

const openShop = (files = {}) => new Shop(onTestFinished, { ...tea('auto_validate = false'), ...files });

/** Create with validation off and the config's rules given, so that nothing starts Playwright. */
async function createIn(shop: Shop, script: object, options = {}) {
  const resolved = await resolveOptions({ projectRoot: shop.root, request: 'Cover', checkpoint: SUMMARY, ...options });
  const agent = agentFrom({ agent: scriptedAgent(script) });
  const redactor = redactorFor(agent, shop);
  const evidence = new EvidenceFolder(shop.root, 'evidence/one', agent, redactor);
  const session = { ...resolved, agent, redactor, evidence, rules: rulesOf(), testDirs: ['tests'], log() {} };
  const result = await create(session);
  return { ...result, failures: result.remainingFailures.join('\n'), evidenceDir: evidence.folder };
}

describe('an edit', () => {
  test('is applied with validation off, and no test runs', async () => {
    const shop = openShop();
    const api = { write: { [SPEC]: spec(WRONG), 'debug.log': 'noise' }, lists: [SPEC] };
    expect(await createIn(shop, { api })).toMatchObject({
      failures: '',
      executionStatus: 'disabled',
      generatedFiles: [SPEC],
      healingRoundsUsed: 0,
      counts: { final: { executed: 0 } },
    });
  });

  test.for([
    ['writes nothing', {}, /wrote no test/],
    ['lists a file it did not write', { api: { lists: [OLD_SPEC] } }, /did not write/],
    ['leaves out a file that it wrote', { api: { ...writes(GOOD), lists: [] } }, /does not list/],
    ['lists a file outside the project', { api: { lists: ['../../x.ts'] } }, /outside the project/],
    ['writes garbage as its manifest', { api: { garbage: '<<not json' } }, /manifest/],
    ["writes the other worker's file", { api: writes(GOOD), e2e: writes(GOOD) }, /Both workers wrote/],
    ['throws', { api: { does: () => Promise.reject(new Error('no model')) } }, /api agent failed: no model/],
  ] as const)('is unusable if the agent %s', async ([, script, reason]) => {
    const shop = openShop();
    await expect(createIn(shop, script)).rejects.toMatchObject({
      code: 'agent',
      message: expect.stringMatching(reason),
    });
    expect(fs.existsSync(shop.path(SPEC))).toBe(false);
  });

  test.for([
    [
      'edits the product',
      { write: { [SPEC]: spec(WRONG), 'src/price.ts': 'export const price = () => 21;\n' } },
      /src\/price\.ts/,
    ],
    ['deletes an old test', { write: { [SPEC]: spec(WRONG), [OLD_SPEC]: null } }, /old\.spec\.ts/],
    ['adds no test', HELPER, /no test/i],
    ['parks its test', writes(priceTest('later', 21, 'test.skip')), /is skipped/],
  ] as const)('fails if it %s', async ([, api, reason]) => {
    const shop = openShop();
    const kept = () => [shop.read('src/price.ts'), shop.read(OLD_SPEC)];
    const before = kept();
    expect((await createIn(shop, { api })).failures).toMatch(reason);
    expect(kept()).toEqual(before);
  });

  test('is refused if the user saves its file meanwhile', async () => {
    const shop = openShop();
    const saved = `${shop.read(OLD_SPEC)}// An hour's work.\n`;
    const write = { [OLD_SPEC]: spec(priceTest('old', 20), GOOD), [shop.path(OLD_SPEC)]: saved };
    const result = await createIn(shop, { api: { write, lists: [OLD_SPEC] } });
    expect(shop.read(OLD_SPEC)).toBe(saved);
    expect(result.failures).toContain('changed while the agent worked');
    expect(shop.read(`${result.evidenceDir}/rejected-edit.json`)).toContain('two items');
  });

  test('to an installed package is reported, even if the agent then fails', async () => {
    const shop = openShop({ 'node_modules/dep/index.js': '// dep\n' });
    const does = () => ({ failure: { class: 'environment-timeout', message: 'Too slow.' } });
    const api = { write: { 'node_modules/dep/index.js': 'patched' }, does };
    await expect(createIn(shop, { api })).rejects.toThrow('node_modules/dep/index.js');
  });
});

describe("the user's uncommitted files", () => {
  test.for([
    ['tests/receipt.png', null],
    ['tests/receipt.png', Buffer.concat([PNG, PNG])],
    ['tests/users.csv', 'name\n'],
  ] as const)('keep %s from becoming %j', async ([file, content]) => {
    const shop = openShop({ 'tests/receipt.png': PNG, 'tests/users.csv': 'name\nmy rows\n' });
    const before = fs.readFileSync(shop.path(file));
    const { failures } = await createIn(shop, { api: { write: { [SPEC]: spec(GOOD), [file]: content } } });
    expect(failures).toContain(`${file}: the agent would delete or replace`);
    expect([fs.readFileSync(shop.path(file)), fs.existsSync(shop.path(SPEC))]).toEqual([before, false]);
  });

  test('may be added to, and new binary files arrive whole', async () => {
    const shop = openShop({ 'tests/users.csv': 'name\n' });
    const write = {
      [OLD_SPEC]: spec(priceTest('old', 20), GOOD),
      'tests/users.csv': 'name\nann\n',
      'tests/a.png': PNG,
    };
    expect((await createIn(shop, { api: { write } })).failures).toBe('');
    expect(fs.readFileSync(shop.path('tests/a.png'))).toEqual(PNG);
    const originals = readBackup(shop.path(shop.frontMatter().leafproof_originals));
    expect([originals.get('tests/users.csv'), originals.get('tests/a.png')]).toEqual([Buffer.from('name\n'), null]);
  });

  test('are backed up when they are generated files that the user has edited', async () => {
    const shop = openShop();
    await createIn(shop, { api: writes(GOOD) });
    const edited = `${spec(GOOD)}// My note.\n`;
    shop.write({ [SPEC]: edited, [SUMMARY]: shop.read(SUMMARY).replace('  - step-03c-aggregate\n', '') });
    const { failures, evidenceDir } = await createIn(shop, { api: writes(GOOD, priceTest('more', 20)) });
    expect(failures).toBe('');
    expect(readBackup(shop.path(`${evidenceDir}/replaced-1.json`)).get(SPEC)).toEqual(Buffer.from(edited));
  });

  test.for([
    ["import { a } from 'x';", "import { a, b } from 'x';\nb();", true],
    ['\uFEFFa\r\nb\r\n', 'a\nb\nc\n', true],
    ['a\nb\n', 'b\na\n', false],
    ['total 10', 'total 100', false],
    ['a; // why\n', 'a;\nb;\n', false],
  ] as const)('%j to %j only adds: %s', ([before, after, expected]) => {
    expect(onlyAdds(Buffer.from(before), Buffer.from(after))).toBe(expected);
  });
});

describe('backups', () => {
  test('give back every byte, and show no secret', () => {
    const shop = openShop({ '.env': `SHOP_SECRET=${SECRET}\n` });
    const texts = ['', '\uFEFFcafé\r\n', `key ${SECRET}`, PNG].map((content) => Buffer.from(content));
    const bytes = Array.from({ length: 256 }, (_, byte) => Buffer.from([byte, 0x80, byte]).subarray(byte % 3));
    const files = new Map([null, ...texts, ...bytes].map((content, index) => [`file${index}`, content]));
    fs.writeFileSync(shop.path('backup.json'), backupOf(files, redactorFor({}, shop)));
    expect(readBackup(shop.path('backup.json'))).toEqual(files);
    expect(shop.read('backup.json')).not.toContain(SECRET);
  });

  test('that hold only text still open', () => {
    const shop = openShop({ 'old.json': '{ "version": 1, "files": { "a.ts": "café", "b.ts": null } }' });
    expect(Object.fromEntries(readBackup(shop.path('old.json')))).toEqual({
      'a.ts': Buffer.from('café'),
      'b.ts': null,
    });
  });
});

describe('a value from .env', () => {
  const dotenv = { '.env': `SHOP_SECRET=${SECRET}\nBASE_URL=http://localhost:3000\n` };

  test('is replaced by its name in every log and in the checkpoint', async () => {
    const shop = openShop(dotenv);
    const api = {
      ...writes(GOOD, '// Against http://localhost:3000'),
      failures: [{ title: 'login', cause: 'blocker', detail: `${SECRET} is refused` }],
      does: () => ({ stdout: `read ${SECRET}` }),
    };
    const { failures, evidenceDir, generatedFiles } = await createIn(shop, { api }, { request: `Use ${SECRET}` });
    expect([failures, generatedFiles]).toEqual(['blocker: login; [SHOP_SECRET] is refused', [SPEC]]);
    expect(shop.read(`${evidenceDir}/attempt-1/stdout.txt`)).toBe('read [SHOP_SECRET]');
    expect(shop.textUnder('evidence') + shop.read(SUMMARY)).not.toContain(SECRET);
  });

  test('is refused in an edit, unless the file held it before', async () => {
    const held = `const key = '${SECRET}';`;
    const shop = openShop({ ...dotenv, [OLD_SPEC]: spec(held, priceTest('old', 20)) });
    await expect(createIn(shop, { api: writes(held, GOOD) })).rejects.toThrow(`${SPEC} holds the value of SHOP_SECRET`);
    expect(fs.existsSync(shop.path(SPEC))).toBe(false);
    const write = { [OLD_SPEC]: spec(held, priceTest('old', 20), GOOD) };
    expect((await createIn(shop, { api: { write } })).failures).toBe('');
    expect(shop.textUnder('evidence')).not.toContain(SECRET);
  });
});

test.for([
  ['total', true],
  ['cart › total', true],
  ['cart > total', true],
  ['tests/a.spec.ts:3:1 › cart › total', true],
  ['a.spec.ts › total', true],
  ['subtotal', false],
  ['shows the total', false],
  ['checkout › total', false],
  ['tests/data.spec.ts:3:1 › cart › total', false],
] as const)('a claim about %j covers the test "cart › total": %s', ([title, expected]) => {
  const leaf = { file: 'tests/a.spec.ts', titlePath: ['cart', 'total'] };
  expect(isClaimed(leaf, [{ title, cause: 'blocker' }])).toBe(expected);
});

describe('options', () => {
  test('the prompt holds only the settings that the agent can act on', async () => {
    const shop = openShop(tea('communication_language = "Welsh"'));
    const prompt = await previewPrompt({ projectRoot: shop.root, request: 'Cover' });
    expect(prompt).toContain('"communication_language": "Welsh"');
    expect(prompt).not.toMatch(/pact|playwright_utils|healing|execution_mode/);
  });

  test('the preview gives the prompt and writes nothing', async () => {
    const shop = openShop();
    const before = fs.readdirSync(shop.root);
    const options = { projectRoot: shop.root, mode: 'red', story: 'story.md', json: 'result.json' } as const;
    expect(await previewPrompt(options)).toContain('AC-1: Two items cost 18.');
    expect(fs.readdirSync(shop.root)).toEqual(before);
  });

  test.for([
    [{}, /Give a request/],
    [{ request: 'Cover', mode: 'red' }, /needs --story/],
    [{ request: 'Cover', retries: 1 }, /only for Validate/],
    [{ targets: ['..'] }, /outside the project/],
    [{ checkpoint: SUMMARY, mode: 'red' }, /mode/],
    [{ checkpoint: SUMMARY, operation: 'edit' }, /needs instructions/],
    [{ request: 'Cover', model: 'a' }, /no effect on an Agent/],
    [{ request: 'Cover', agent: 'other' }, /takes codex/],
    [{ request: 'Cover', agent: {} }, /an object with run/],
  ] as const)('%j is refused before anything is written', async ([options, reason]) => {
    const shop = openShop({ [SUMMARY]: '---\ntestMode: expand\n---\n' });
    await expect(shop.work({}, options)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(reason),
    });
    expect(fs.existsSync(shop.path('_bmad-output'))).toBe(false);
  });
});
