import assert from 'node:assert/strict';
import { alternate, measure, seconds, speedUp } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';

const range = (length) => Array.from({ length }, (_, index) => index);

function spec(index, declare) {
  const scaffolds = range(5).map(
    (n) => `${declare}('voucher ${index}-${n} lowers the total', () => {
  expect(applyVoucher(100, ${n + 1})).toBe(${99 - n});
});`,
  );
  return `import { expect, test } from '@playwright/test';
import { applyVoucher } from '../src/voucher';

${scaffolds.join('\n\n')}
`;
}

function scaffoldProject(declare, unrelated = 0) {
  const project = createProject({
    'package.json': '{ "private": true }',
    'playwright.config.ts': "export default { testDir: './tests' };",
    'src/voucher.ts': 'export function applyVoucher(total: number, _percent: number): number {\n  return total;\n}\n',
    ...Object.fromEntries(range(20).map((index) => [`tests/voucher-${index}.spec.ts`, spec(index, declare)])),
    ...Object.fromEntries(
      range(unrelated).map((n) => [`src/area-${n % 200}/module-${n}.ts`, `export const id = ${n};\n`.repeat(20)]),
    ),
  });
  commitAll(project);
  return project;
}

export default function* redAgainstPlainPlaywright() {
  const red = (project) => () => measure(project, [LEAFPROOF, 'red', '--format', 'json']);
  const [small, large] = alternate(3, red(scaffoldProject('test.skip')), red(scaffoldProject('test.skip', 20_000)));
  for (const { stdout } of [small, large]) assert.equal(JSON.parse(stdout).outcome, 'red-verified');
  yield {
    label: 'with 20,000 unrelated files',
    figures: `${seconds(large.wall)} against ${seconds(small.wall)} without, ${(large.wall / small.wall).toFixed(2)}x`,
    target: 'within 2x',
    met: large.wall <= small.wall * 2,
  };

  // One round: it takes a minute.
  const plain = measure(scaffoldProject('test'), [PLAYWRIGHT, 'test'], { exitCodes: [1] });
  assert.match(plain.stdout, /\b100 failed/);
  yield speedUp('100 scaffolds in 20 files', small, plain, 15);
}
