import { expect, test } from 'vitest';
import { z } from 'zod';
import { baselineSchema } from '../../src/model/baseline.js';
import { evidenceSchema } from '../../src/model/evidence.js';
import { inventorySchema } from '../../src/model/inventory.js';
import { manifestSchema } from '../../src/model/manifest.js';
import { planSchema } from '../../src/model/plan.js';
import { settingsSchema } from '../../src/model/settings.js';
import { verdictSchema } from '../../src/model/verdict.js';
import { schemaFile, violations } from '../support/schemas.js';

const MODELS = {
  inventory: inventorySchema,
  evidence: evidenceSchema,
  verdict: verdictSchema,
  settings: settingsSchema,
  baseline: baselineSchema,
  manifest: manifestSchema,
  plan: planSchema,
};

test.each(Object.keys(MODELS))('schemas/%s.json is up to date (npm run schemas rewrites it)', async (name) => {
  const schema = { title: `leafproof ${name}`, ...z.toJSONSchema(MODELS[name]) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(schemaFile(name));
});

test.each([
  [{}, true],
  [{ $schema: 'settings.json', generated: ['dist/**'], severity: { flaky: 'warning' } }, true],
  [{ literalonly: true }, false],
  [{ severity: { flakey: 'off' } }, false],
])('the settings %j are valid: %s', (settings, valid) => {
  expect(violations('settings', settings).length === 0).toBe(valid);
});
