import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeIgnoredFolder } from '../../src/host/ignored-folder.js';
import { createRedactor } from '../../src/host/redactor.js';
import { redactVerdict, render } from '../../src/output/render.js';
import { Project } from '../support/project.js';
import { finding, verdict } from '../support/verdicts.js';

const redactorOf = (files, sources = {}) => createRedactor({ folder: new Project(files).root, env: {}, ...sources });

test.each([
  ['API_TOKEN', 'tok_dummy_0123456789'],
  ['ADMIN_PW', 'swordfish'],
  ['ODD', 'pw_dummy_98765'],
  ['ODD', 'xKqPzRvbTnWmLs'],
  ['ODD', '123456789012345'],
  ['HOOK', 'https://hooks.example.test/T0/whk_dummy_777'],
  ['DATABASE_URL', 'postgres://app:hunter2@db/shop'],
  ['SENTRY_DSN', 'https://0a1b2c3d4e5f@errors.example.test/1'],
])('%s=%s is hidden, and counts as a credential', (name, value) => {
  const { redact, secretsIn } = redactorOf({ '.env': `${name}=${value}` });
  expect(redact(`got "${value}".`)).toBe(`got "[${name}]".`);
  expect(secretsIn(`const a = '${value}';`)[0].name).toBe(name);
});

test.each([
  ['USER_EMAIL', 'someone@example.test'],
  ['ODD', 'correct-horse-battery'],
  ['CARD_PIN', '4821'],
  ['NEXT_PUBLIC_MAP', 'pk_0123456789abc'],
])('%s=%s is hidden, but honest code may hold it', (name, value) => {
  const { redact, secretsIn } = redactorOf({ '.env': `${name}=${value}` });
  expect([redact(value), secretsIn(value)]).toEqual([`[${name}]`, []]);
});

test.each([
  'AUTH_ENABLED=true',
  'PORT=3000',
  'HOST=localhost',
  'HOST=127.0.0.1',
  'HOST=localhost:3000',
  'NODE_ENV=production',
  'BASE_URL=http://localhost:3000',
  'NEXTAUTH_URL=https://shop.example.test/api/v2/auth',
  'DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop',
  'DB_PASSWORD=password',
  'TEST_DIR=tests/e2e/checkout-flow',
  'AUTH_FILE=playwright/.auth/user.json',
  'GOOGLE_APPLICATION_CREDENTIALS=./keys/service.json',
  'APP_NAME=The Corner Shop Online',
  'REGION=eu-west-1',
  'TOKEN_EXPIRY=3600',
  'AUTH_STRATEGY=credentials',
  'API_KEY=',
])('%s is left alone', (line) => {
  const { redact, secretsIn } = redactorOf({ '.env': line });
  expect([redact(line), secretsIn(line)]).toEqual([line, []]);
});

test('hides each spelling of any secret, also inside a longer encoded text', () => {
  const folder = new Project().root;
  const texts = fc.string({ unit: fc.constantFrom(...'aZ9 "\\/+&=%é$('), maxLength: 12 });
  const isHidden = fc.property(texts, texts, (middle, user) => {
    const value = `s3cr${middle}et77`;
    const { redact } = createRedactor({ folder, env: { API_KEY: value } });
    const base64 = (text) => Buffer.from(text).toString('base64');
    for (const spelling of [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1), base64(value)])
      expect(redact(`<${spelling}>`)).toBe('<[API_KEY]>');
    expect(redact(base64(`${user}:${value}!`))).toContain('[API_KEY]');
  });
  fc.assert(isHidden, { seed: 1, numRuns: 200 });
});

test('reads .env files as people save them, above and beside the folder, but no template or package', () => {
  const project = new Project({
    '.git/HEAD': '',
    '.env': '\uFEFFA=value_001\r\n\r\nstray line\r\n  # B=value_009\r\nexport C="value_002" # note\r\n',
    'app/.env.local': 'D="-----BEGIN PRIVATE KEY-----\nMIIvalue003xyz\n-----END PRIVATE KEY-----"',
    'e2e/env/ci.env': 'E=value_004',
    '.env.example': 'API_KEY=value_007',
    'node_modules/a/.env': 'F=value_008',
  });
  const { redact, secretsIn } = createRedactor({ folder: project.path('e2e'), env: { A: 'value_005' } });
  expect(redact('value_001 value_002 MIIvalue003xyz value_004 value_005')).toBe('[A] [C] [D] [E] [A]');
  expect(secretsIn('value_007 value_008 value_009 -----BEGIN PRIVATE KEY-----')).toEqual([]);
});

test('hides a short secret only where it stands alone, and keeps the shape of data', () => {
  const { redact, redactData } = redactorOf({ '.env': 'PIN=4821\nDB_PASS=art' });
  expect(redact('cart art 148210 \\n4821')).toBe('cart [DB_PASS] 148210 \\n[PIN]');
  expect(redactData({ line: 4821, art: ['4821'] })).toEqual({ line: 4821, art: ['[PIN]'] });
});

test('a report hides secrets in errors, notes and code frames, and keeps titles and paths', async () => {
  const project = new Project({ '.env': 'DB_PASS=cart', 'tests/cart.spec.ts': "\n\nlogIn('cart');" });
  const { redact } = createRedactor({ folder: project.root, env: {} });
  const shown = redactVerdict(verdict([finding({ detail: 'got cart' })], { notes: ['built cart'] }), redact);
  const text = await render(shown, 'terminal', { projectRoot: project.root, redact });
  for (const part of ['tests/cart.spec.ts:3:7 › cart', 'got [DB_PASS]', 'built [DB_PASS]', "logIn('[DB_PASS]')"])
    expect(text).toContain(part);
});

test("a new folder ignores itself in git, and one with the user's files does not", () => {
  const project = new Project({ 'docs/a.md': '' });
  for (const folder of ['logs/deep', 'docs']) makeIgnoredFolder(project.path(folder));
  expect(project.read('logs/deep/.gitignore')).toBe('*\n');
  expect(fs.readdirSync(project.path('docs'))).toEqual(['a.md']);
});
