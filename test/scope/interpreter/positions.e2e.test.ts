import { expect, test } from 'vitest';
import { createInterpreter } from '../../../src/scope/interpreter/index.js';
import { createResolver } from '../../../src/scope/modules/resolver.js';
import { diskTree } from '../../../src/scope/source-tree.js';
import { config, locatesEsm, Project } from '../../support/project.js';
import { read } from './support.js';

const CALLEES = [
  ...['test', 'test ', '(test)', '( (test) )', 'test /*c*/ ', 'test?.', 'test\n', 'test.skip', 'test\n  .fixme'],
  ...['test.fail.only', 'test?.skip', 'test.skip?.', "test['skip']", "test['skip'] ", 'test.extend({})', '(0, test)'],
  ...['( 0, test )', '(f ? test : test.skip)', '(\n  f ? test : test.skip\n)', '(null ?? test)', "'😀';\ttest"],
  ...['test.bind(null)', '[test][0]', '(test.skip)', 'wrap(test)', 'wrap(test) ', "(test['skip'])"],
];
const TYPED_CALLEES = ['test!', 'test<any>', '(test as any)', '(test.skip as any)', 'test.skip!'];

function specOf(header, callees) {
  const calls = callees.map((callee, index) => `${callee}('t${index}', f);`);
  const first = `\uFEFF${header} const f = () => {}, wrap = (t) => t; test('first', f);`;
  return [first, ...calls, "test.call(null, 'call', f);", "test.apply(null, ['apply', f]);"].join('\r\n');
}

test('gives the positions that Playwright lists', { timeout: 60_000 }, async () => {
  const imported = "import { test } from '@playwright/test';";
  const local = "import { test as base } from '@playwright/test'; const test = base.extend({});";
  const specs = {};
  for (const extension of locatesEsm ? ['js', 'mjs', 'ts', 'mts'] : ['js', 'ts'])
    for (const [name, header] of Object.entries({ imported, local }))
      specs[`tests/${name}.spec.${extension}`] = specOf(header, [
        ...CALLEES,
        ...(/ts/.test(extension) ? TYPED_CALLEES : []),
      ]);
  const project = new Project({ 'package.json': '{}', 'playwright.config.ts': config(), ...specs });
  const report = JSON.parse((await project.playwright(['--list', '--reporter=json'])).stdout);
  expect(report.errors).toEqual([]);

  const resolver = createResolver(diskTree, {});
  const interpreter = createInterpreter({ tree: diskTree, resolver, playwrightVersion: report.config.version });
  const listed = report.suites.flatMap((suite) => suite.specs.map((s) => `${s.file} ${s.title} ${s.line}:${s.column}`));
  const derived = report.suites.flatMap(({ file }) =>
    interpreter
      .readSpec(project.path(`tests/${file}`))
      .leaves.map(({ titlePath, at }) => `${file} ${titlePath} ${at.line}:${at.column}`),
  );
  expect(report.suites).toHaveLength(Object.keys(specs).length);
  expect(derived).toEqual(listed);
});

test.each([
  'test▶(',
  'test▶ (',
  '(test▶ as any)(',
  'test ▶/*c*/ (',
  'test▶?.(',
  'test.▶skip(',
  'const local = test; ▶local(',
])('before 1.65 reports %s', (marked) => {
  const { leaves } = read(`${marked.replace('▶', '')}'a', f)`, {}, { playwrightVersion: '1.64.1' });
  expect(leaves[0].at).toMatchObject({ line: 2, column: marked.indexOf('▶') + 1 });
});
