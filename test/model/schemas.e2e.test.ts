import fs from 'node:fs';
import path from 'node:path';
import Ajv2020 from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { baselineSchema } from '../../src/model/baseline.js';
import { evidenceSchema } from '../../src/model/evidence.js';
import { inventorySchema } from '../../src/model/inventory.js';
import { manifestSchema } from '../../src/model/manifest.js';
import { planSchema } from '../../src/model/plan.js';
import { settingsSchema } from '../../src/model/settings.js';
import { verdictSchema } from '../../src/model/verdict.js';
import { checkout, config, IMPORT, Project } from '../support/project.js';

const MODELS = {
  inventory: inventorySchema,
  evidence: evidenceSchema,
  verdict: verdictSchema,
  settings: settingsSchema,
  baseline: baselineSchema,
  manifest: manifestSchema,
  plan: planSchema,
};
const schemaFile = (name) => path.join(checkout, 'schemas', `${name}.json`);

function violations(name, value) {
  const validate = new Ajv2020({ validateFormats: false }).compile(
    JSON.parse(fs.readFileSync(schemaFile(name), 'utf8')),
  );
  return validate(value) ? [] : validate.errors;
}

function evidenceIn(project) {
  const files = fs.readdirSync(project.path('leafproof-report')).filter((file) => file.endsWith('.json'));
  return files.map((file) => JSON.parse(project.read(`leafproof-report/${file}`)));
}

test.each(Object.keys(MODELS))('schemas/%s.json is up to date (npm run schemas rewrites it)', async (name) => {
  const schema = { title: `leafproof ${name}`, ...z.toJSONSchema(MODELS[name]) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(schemaFile(name));
});

test('what the CLI prints and the reporter writes fits the schemas', async () => {
  const project = new Project({
    'playwright.config.ts': config("testMatch: /\\.spec\\.ts$/, testIgnore: 'old*', projects: [{ name: 'api' }]"),
    'tests/cart.spec.ts': `${IMPORT}
      test('passes', { tag: '@smoke' }, () => expect(1).toBe(1));
      test('fails', () => expect(1).toBe(2));
      test.fixme('is parked', () => {});
      if (process.env.NIGHTLY) test('may exist', () => {});`,
    'tests/lost.spec.js': `${IMPORT}test('is lost', () => {});`,
    'tests/old.spec.ts': `${IMPORT}test('is ignored', () => {});`,
  });
  await project.commit();
  await project.record(['--shard=1/1']);
  const { code: _scopeCode, ...inventory } = await project.json(['scope']);
  const { code: _verifyCode, ...verdict } = await project.json(['verify']);
  const evidence = evidenceIn(project);

  expect([inventory.leaves.length, verdict.outcome, evidence.length]).toEqual([3, 'failed', 1]);
  expect(violations('inventory', inventory)).toEqual([]);
  expect(violations('verdict', verdict)).toEqual([]);
  expect(violations('evidence', evidence[0])).toEqual([]);
  expect(violations('verdict', { ...verdict, outcome: 'fine' })).not.toEqual([]);
});

test('the mark of an unfinished run fits the evidence schema', async () => {
  const project = Project.fromFixture('cases/green-exit-zero-in-global-teardown');
  await project.record();
  const [mark] = evidenceIn(project);
  expect(mark.status).toBe('unfinished');
  expect(violations('evidence', mark)).toEqual([]);
});

test.each([
  [{}, true],
  [{ $schema: 'settings.json', generated: ['dist/**'], severity: { flaky: 'warning' } }, true],
  [{ literalonly: true }, false],
  [{ severity: { flakey: 'off' } }, false],
])('the settings %j are valid: %s', (settings, valid) => {
  expect(violations('settings', settings).length === 0).toBe(valid);
});
