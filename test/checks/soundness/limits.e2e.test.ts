import fs from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { verify } from '../../../src/index.js';
import { stored, storedProject } from './stored.js';

const MIB = 2 ** 20;
const run = () => JSON.parse(stored('passed-run.json'));
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

function runWith(change) {
  const data = run();
  change(data);
  return JSON.stringify(data);
}

/** A blob whose directory gives it `size`. It holds 3 MiB, since fflate refuses a size that its bytes cannot reach. */
function blobClaiming(size: number) {
  const zip = Buffer.from(zipSync({ 'report.jsonl': Buffer.from(lines(500_000, String)) }, { level: 1 }));
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

const VERIFY = "core.verify({ evidence: ['passed-run.json'], story: 'story.md' })";
const PLAN = ['leafproof.plan.yaml', "driver.planLayers({ workId: 'w' })"];
const AUTOMATE = "driver.previewPrompt({ operation: 'resume', checkpoint: 'checkpoint.md' })";
const EVIDENCE = ['passed-run.json', VERIFY];
const ALIASES = lines(12, (level) => `l${level}: &l${level} [${level ? `*l${level - 1}, `.repeat(9) : ''}x]`);

/** The file, the call that reads it, its content or size, and the refusal. */
const CASES = [
  ['story.md', VERIFY, MIB + 1, 'larger than 1 MiB'],
  ['leafproof.config.json', VERIFY, MIB + 1, 'larger than 1 MiB'],
  ['leafproof.baseline.json', VERIFY, 64 * MIB + 1, 'larger than 64 MiB'],
  ['checkpoint.md', AUTOMATE, 4 * MIB + 1, 'larger than 4 MiB'],
  ['checkpoint.md', AUTOMATE, `---\n${ALIASES}---\n`, 'Excessive alias count'],
  ['_bmad/tea/config.yaml', AUTOMATE, `a: ${'{a: '.repeat(10_000)}`, 'nests too deeply'],
  [...PLAN, 4 * MIB + 1, 'larger than 4 MiB'],
  [...PLAN, ALIASES, 'Excessive alias count'],
  [...PLAN, '- '.repeat(10_000), 'nests too deeply'],
  [...PLAN, `${lines(50_000, (index) => `k${index}: 1`)}k0: 2`, 'keys must be unique at line 50001'],
  [...PLAN, `- &a x\n${'- *a\n'.repeat(20_000)}`, 'Excessive alias count'],
  [...EVIDENCE, 500 * MIB + 1, 'larger than 500 MiB'],
  [...EVIDENCE, blobClaiming(600 * MIB), 'no report.jsonl under 500 MiB'],
  [...EVIDENCE, blobClaiming(1_000), 'damaged or truncated'],
  [...EVIDENCE, runWith((data) => (data.executions = Array(500_000).fill({}))), 'executions.0.file'],
  [
    ...EVIDENCE,
    `{"config":{"rootDir":"","shard":null},"suites":${'[{"title":"","suites":'.repeat(50_000)}[]${'}]'.repeat(50_000)}}`,
    'nests too deeply',
  ],
  [...EVIDENCE, runWith((data) => (data.rules.projects[1].repeatEach = 1e9)), 'More than 2,000,000 executions'],
  [...EVIDENCE, runWith((data) => (data.selection.shard = { current: 1, total: 1e9 })), 'and 999999991 more'],
];

test('input past a limit is refused in a heap of 192 MiB', async () => {
  const calls = CASES.map(([file, call, content]) => {
    const project = storedProject();
    if (typeof content === 'number') fs.truncateSync(project.path(file), content);
    else fs.writeFileSync(project.path(file), content);
    return `process.chdir(${JSON.stringify(project.root)}); await tell(${call});`;
  });
  const script = `import * as core from 'leafproof';
    import * as driver from 'leafproof/driver';
    const tell = (call) => call.then(
      ({ findings }) => console.log(JSON.stringify(findings.map(({ message }) => message))),
      (error) => console.log(error instanceof core.LeafproofError ? error.message : 'crash'),
    );
    ${calls.join('\n')}
    console.error(process.resourceUsage().maxRSS);`;
  const child = await storedProject().node(['--max-old-space-size=192', '--input-type=module', '-e', script]);
  expect(child.stdout.trim().split('\n'), child.stderr).toEqual(CASES.map((row) => expect.stringContaining(row[3])));
  // Buffers lie outside the heap.
  expect(Number(child.stderr) / 1024).toBeLessThan(400);
});

test('300,000 executions of two tests are judged', async () => {
  const project = storedProject();
  const repeated = runWith((data) => {
    const [setup, ...own] = data.executions;
    data.rules.projects[1].repeatEach = 150_000;
    const repetitions = (execution) =>
      Array.from({ length: 150_000 }, (_, repetition) => ({ ...execution, repetition }));
    data.executions = [setup, ...own.flatMap(repetitions)];
  });
  project.write({ 'passed-run.json': repeated });
  const verdict = await verify({ projectRoot: project.root, evidence: ['passed-run.json'] });
  expect(verdict).toMatchObject({ outcome: 'pass', counts: { executions: 300_001 } });
});
