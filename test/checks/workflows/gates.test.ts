import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { falseCitations } from '../../../src/checks/workflows/citations.js';
import { checkDesign } from '../../../src/checks/workflows/design.js';
import { assess } from '../../../src/checks/workflows/nfr.js';
import { coverageOf, traceGate } from '../../../src/checks/workflows/trace.js';
import { readCriteria } from '../../../src/project/story/criteria.js';
import { storyLines } from '../../../src/project/story/lines.js';

test.for([
  ['a.ts', 1, 'const a', true],
  ['a.ts', 3, 'call( a, b);', true],
  ['./a.ts', 4, 'b);', true],
  ['a.ts', 1, 'call(', false],
  ['a.ts', 2, 'call(', false],
  ['a.ts', 4, 'call(', false],
  ['a.ts', 99, 'b', false],
  ['b.ts', 1, 'const a', false],
  ['.', 1, 'const a', false],
  ['../outside.ts', 1, 'const a', false],
] as const)('the citation %s:%i "%s" is real: %s', ([file, line, snippet, isReal]) => {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-test-')));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  fs.mkdirSync(path.join(top, 'root'));
  for (const name of ['root/a.ts', 'outside.ts'])
    fs.writeFileSync(path.join(top, name), '\ufeffconst a = 1;\r\n\r\ncall(  a,\r\n  b);\r\n');
  expect(falseCitations(path.join(top, 'root'), { deep: [{ file, line, snippet }] })).toHaveLength(isReal ? 0 : 1);
});

const cited = { file: 'a.md', line: 1, snippet: 'x' };

test.for([
  [[{}], 'PASS'],
  [[{ evidence: [] }], 'CONCERNS'],
  [[{ threshold: null }], 'CONCERNS'],
  [[], 'CONCERNS'],
  [[{ status: 'N/A' }], 'CONCERNS'],
  [[{ status: 'N/A' }, {}], 'PASS'],
  [[{}, { status: 'FAIL' }, { evidence: [] }], 'FAIL'],
] as const)('nfr findings %j give %s', ([changes, status]) => {
  const met = { criterion: 'c', threshold: cited, status: 'PASS', description: '', evidence: [cited] };
  const findings = changes.map((change) => ({ ...met, ...change }));
  const domains = new Map(Object.entries({ security: { findings: [met] }, performance: { findings } }));
  expect(assess(domains as never).status).toBe(status);
});

test('a design owes a test for each criterion and each risk from 6, and may invent no id', () => {
  const story = { file: 's.md', criteria: [{ id: 'AC-1' }, { id: 'AC-2' }] };
  const risks = [3, 2].map((impact) => ({
    id: `R-${impact}`,
    category: 'BUS',
    description: '',
    probability: 2,
    impact,
    source: cited,
  }));
  const gapsOf = (...covers: string[]) =>
    checkDesign(story as never, { risks, tests: [{ title: 't', level: 'api', priority: 'P1', covers }] } as never).gaps;
  expect(gapsOf('AC-1')).toEqual(['AC-2 has no planned test.', 'R-3 has no planned test.']);
  expect(gapsOf('AC-1', 'AC-2', 'R-3')).toEqual([]);
  expect(() => gapsOf('AC-9')).toThrow('"AC-9" names no single');
});

test.for([
  ['[P1]', 9, 1, 'PASS'],
  ['[P1]', 8, 2, 'CONCERNS'],
  ['', 8, 2, 'CONCERNS'],
  ['[P1]', 7, 3, 'FAIL'],
  ['[P2]', 8, 2, 'PASS'],
  ['[P2]', 7, 3, 'FAIL'],
  ['[P0]', 3, 0, 'PASS'],
  ['[P0]', 299, 1, 'FAIL'],
] as const)('trace: criteria marked "%s", %i proven and %i skipped, give %s', ([text, proven, skipped, status]) => {
  const tests = Array.from({ length: proven + skipped }, (_, line) => ({
    ...{ file: 'a.spec.ts', line, column: 1, titlePath: [`AC-${line}`], proven: line < proven },
    results: { '': line < proven ? 'passed' : 'skipped' },
  }));
  const criteria = tests.map((each) => ({ id: each.titlePath[0], text, tests: [each] }));
  const facts = {
    story: { file: 's.md' },
    leaves: [],
    lines: [],
    verdict: { findings: [], accepted: [], tests, criteria },
  };
  expect(traceGate(facts as never, {}).status).toBe(status);
});

test('a priority may stand before the id, in the text or in the heading above', () => {
  const story = '## Acceptance Criteria\n### P0\n- AC-7: a\n- [P2] AC-5: b\n### Later\n- AC-3: c (P3)\n- AC-9: d P2P\n';
  const criteria = readCriteria(story, 's.md').map((each) => ({ ...each, tests: [] }));
  const facts = { leaves: [], lines: storyLines(story), verdict: { findings: [], accepted: [], tests: [], criteria } };
  const priorities = coverageOf(facts as never).map(({ id, priority }) => `${id} ${priority}`);
  expect(priorities).toEqual(['AC-7 P0', 'AC-5 P2', 'AC-3 P3', 'AC-9 P1']);
});
