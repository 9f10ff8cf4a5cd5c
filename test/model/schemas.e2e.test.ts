import fs from 'node:fs';
import { expect, test } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';
import { violations } from '../support/schemas.js';

function evidenceIn(project) {
  const files = fs.readdirSync(project.path('leafproof-report')).filter((file) => file.endsWith('.json'));
  return files.map((file) => JSON.parse(project.read(`leafproof-report/${file}`)));
}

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
