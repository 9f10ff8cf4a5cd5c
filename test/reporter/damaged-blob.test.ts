import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { parseBlob } from '../../src/reporter/reports/blob.js';

const EVENTS = [
  { method: 'onBlobReportMetadata', params: {} },
  { method: 'onConfigure', params: { config: { rootDir: '/ci/tests', version: '1.66.1' } } },
  { method: 'onTestBegin', params: { testId: 'c47772be3012d73a1974' } },
  { method: 'onTestEnd', params: { test: { testId: 'c47772be3012d73a1974' }, result: { status: 'failed' } } },
  { method: 'onEnd', params: { result: { status: 'failed' } } },
]
  .map((event) => JSON.stringify(event))
  .join('\n');

function zipOf(files: Record<string, string>, level: 0 | 6 = 6) {
  const entries = Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level, mtime: '2020-01-01T00:00' }));
}

test('no wrong bit in a blob changes the events that are read', () => {
  const zip = zipOf({ 'report.jsonl': EVENTS });
  const endings = new Set();
  for (const [at, byte] of zip.entries())
    for (let bit = 0; bit < 8; bit++)
      try {
        endings.add(parseBlob(Buffer.from(zip.with(at, byte ^ (1 << bit)))).events);
      } catch {
        endings.add('refused');
      }
  expect(endings).toEqual(new Set([EVENTS, 'refused']));
});

test('damage that turns a failure into a pass is named', () => {
  const bytes = zipOf({ 'report.jsonl': EVENTS }, 0).toString('latin1');
  expect(() => parseBlob(Buffer.from(bytes.replaceAll('failed', 'passed'), 'latin1'))).toThrow('damaged');
});

test('a sound blob is read, whatever other files it holds', () => {
  const zip = zipOf({ 'resources/a.txt': 'PK\x01\x02', 'report.jsonl': EVENTS, '__MACOSX/._report.jsonl': 'x' }, 0);
  expect(parseBlob(zip).events).toBe(EVENTS);
});
