import fs from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { LeafproofError, verify } from '../../../src/index.js';
import * as listing from '../../../src/workspace/listing.js';
import { config, IMPORT, Project } from '../../support/project.js';
import { ROUNDS } from '../../support/seeds.js';
import { applied, blob, damaged, effectOf, json, partChange, partsOf, sample } from './changes.js';
import { isHarmless, isTraceless } from './harmless.js';
import { MARK, RED_SUITE, recordAll, SUITE } from './suite.js';

// Real Playwright still loads each config, but once for each text of it and not for each of hundreds of verdicts.
beforeAll(() => {
  const { loadRules } = listing;
  const loaded = new Map();
  const spy = vi.spyOn(listing, 'loadRules').mockImplementation((options) => {
    const file = `${options.config.dir}/${options.config.file}`;
    const key = fs.existsSync(file) && fs.readFileSync(file, 'utf8');
    if (!loaded.has(key)) loaded.set(key, loadRules(options));
    return loaded.get(key);
  });
  return () => spy.mockRestore();
});

const FORMATS = { evidence: json, json, blob };
const [project, redProject] = [new Project(SUITE, afterAll), new Project(RED_SUITE, afterAll)];
const runs: Record<string, Record<string, Buffer>[]> = {};

beforeAll(async () => {
  await project.commit();
  const record = (hour: number, args: string[], FAULT = '') => recordAll(project, hour, args, { FAULT });
  const [first, red] = await Promise.all([record(1, ['--shard=1/2']), recordAll(redProject, 1)]);
  const [failed, second] = [await record(2, ['--shard=2/2'], 'first-try'), await record(3, ['--shard=2/2'])];
  Object.assign(runs, {
    passing: [first, second],
    red: [red],
    failed: [first, failed],
    'failed, then passed': [first, failed, second],
    flaky: [first, await record(4, ['--shard=2/2', '--retries=1'], 'first-try')],
    'run-level error': [first, await record(5, ['--shard=2/2'], 'teardown')],
  });
});

/** Any error but a LeafproofError is a crash, and fails the test. */
async function outcomeOf(files: Buffer[], isRed = false) {
  const { root } = isRed ? redProject : project;
  const evidence = files.map((_, index) => `${root}/node_modules/.runs/offered-${index}`);
  for (const [index, bytes] of files.entries()) fs.writeFileSync(evidence[index], bytes);
  return verify({ projectRoot: root, evidence, mode: isRed ? 'red' : 'pass' }).then(
    ({ outcome }) => outcome,
    (error) => (error instanceof LeafproofError ? 'failed' : `crash: ${error.stack}`),
  );
}

/** Each change to the file at `index`, with all the files that are then offered. */
function fileChanges(files: Buffer[], index: number, format, ways?: string[]) {
  const data = format.read(files[index]);
  const context = { data, alone: files.length === 1 };
  const ofPart = (change) => ({ ...context, ...change, files: files.with(index, format.write(applied(data, change))) });
  const ofFile = (how, offered) => ({ ...context, how, path: [], shape: 'file', files: offered });
  const ofBytes = (bytes) => ({ ...context, ...effectOf(bytes, format, data), files: files.with(index, bytes) });
  const [dropped, doubled] = [ofFile('drop', files.toSpliced(index, 1)), ofFile('duplicate', [...files, files[index]])];
  return {
    any: fc.oneof(
      { weight: 20, arbitrary: partChange(data, ways).map(ofPart) },
      { weight: 3, arbitrary: damaged(files[index]).map(ofBytes) },
      fc.constantFrom(dropped, doubled),
    ),
    /** The loss of each part that holds the failure, from the whole file down to its message. */
    ofFailure: [
      ...partsOf(data)
        .filter(({ value }) => JSON.stringify(value).includes(MARK))
        .map((part) => ofPart({ ...part, how: 'drop' })),
      ...(JSON.stringify(data).includes(MARK) ? [dropped] : []),
    ],
  };
}

/** The changes that leave the verdict green though `mayPass` does not allow it, and those that crash. */
async function offences(changes, mayPass, isRed = false) {
  const found = new Set<string>();
  let green = 0;
  for (const change of changes) {
    const outcome = await outcomeOf(change.files, isRed);
    if (outcome !== 'failed') green++;
    if (outcome.startsWith('crash') || (outcome !== 'failed' && !mayPass(change)))
      found.add(`${change.how} ${change.shape} ${JSON.stringify(change.to) ?? ''}: ${outcome}`);
  }
  if (ROUNDS > 1) console.log(`${changes.length} changes: ${changes.length - green} failed, ${green} green`);
  return [...found].sort();
}

describe('green evidence stays green only through a harmless change', () => {
  test.for([
    ['passing', 'evidence', 100],
    ['passing', 'json', 40],
    ['passing', 'blob', 1],
    ['red', 'evidence', 100],
    ['red', 'json', 60],
  ] as const)('%s %s', async ([name, format, count]) => {
    const [files, isRed] = [runs[name].map((run) => run[format]), name === 'red'];
    expect(await outcomeOf(files, isRed)).toBe(isRed ? 'red-verified' : 'pass');
    const changes = sample(fc.oneof(...files.map((_, index) => fileChanges(files, index, FORMATS[format]).any)), count);
    expect(await offences(changes, (change) => isHarmless(format, change), isRed)).toEqual([]);
  });
});

test.runIf(ROUNDS > 1)('a blob fails if any one mention of a test has another id', async () => {
  const files = runs.passing.map((run) => run.blob);
  const events = blob.read(files[0]);
  const mentions = partsOf(events).filter(({ shape }) => /^on(Project|TestBegin|TestEnd) .*testId$/.test(shape));
  expect(mentions).toHaveLength(24);
  for (const mention of mentions)
    for (const to of ['unknown', mentions.find(({ value }) => value !== mention.value).value]) {
      const relabelled = blob.write(applied(events, { ...mention, how: 'relabel', to }));
      expect(await outcomeOf(files.with(0, relabelled)), `${mention.path} ${to}`).toBe('failed');
    }
});

test.runIf(ROUNDS > 1)('a run in another folder, at another time, gives the same bytes', async () => {
  const twin = new Project(SUITE);
  await twin.commit();
  const again = await recordAll(twin, 2, ['--shard=2/2'], { FAULT: 'first-try' });
  for (const [name, format] of Object.entries(FORMATS))
    expect(format.read(again[name])).toEqual(format.read(runs.failed[1][name]));
  expect(again).toEqual(runs.failed[1]);
});

test('no change to a tea-atdd-red-check report crashes its reader', async () => {
  const tests = [
    { title: 'expects', status: 'failed', message: 'Error: expect(received).toBe(expected)' },
    { title: 'asserts', status: 'failed', message: 'AssertionError: 1 == 2' },
  ];
  const report = { schemaVersion: 1, productionFilesTouched: [], files: [{ file: 'tests/new.spec.ts', tests }] };
  const files = [json.write(report)];
  expect(await outcomeOf(files, true)).toBe('red-verified');
  const changes = sample(fileChanges(files, 0, json, ['drop', 'duplicate', 'relabel', 'corrupt', 'rename']).any, 40);
  expect(await offences(changes, ({ shape, how }) => / message$/.test(shape) || how === 'duplicate', true)).toEqual([]);
});

describe('failing evidence does not pass when a part is lost', () => {
  const faults = ['failed', 'failed, then passed', 'flaky', 'run-level error'];
  test.for([...['evidence', 'json'].flatMap((format) => faults.map((name) => [name, format])), ['flaky', 'blob']])(
    '%s %s',
    async ([name, format]) => {
      const files = runs[name].map((run) => run[format]);
      const { any, ofFailure } = fileChanges(files, 1, FORMATS[format], ['drop']);
      // Each blob costs a Playwright process, so only whole events are dropped.
      const losses = ofFailure.filter(({ shape }) => format !== 'blob' || shape === 'onTestEnd');
      expect(losses).not.toEqual([]);
      const changes = [...losses, ...(format === 'blob' && ROUNDS <= 1 ? [] : sample(any, format === 'blob' ? 1 : 5))];
      const isReplaced = ({ how, shape }) => name === 'failed, then passed' && how === 'drop' && shape === 'file';
      expect(await offences(changes, (change) => isTraceless(format, change) || isReplaced(change))).toEqual([]);
    },
  );
});

test('a test that goes on against its own skip is neither passed nor red', async () => {
  const own = new Project({
    'playwright.config.ts': config('workers: 1'),
    'tests/a.spec.ts': `${IMPORT}test('caught', () => { try { test.skip(); } catch {} expect(1).toBe(1); });
test('soft', () => { expect.soft(Math.random()).toBe(2); test.skip(); });`,
  });
  await own.record();
  const kindsIn = async (mode) =>
    (await verify({ projectRoot: own.root, mode })).findings.map(({ kind }) => kind).sort();
  expect(await kindsIn('pass')).toEqual(['expected-failure', 'test-failed']);
  expect(await kindsIn('red')).toEqual(['not-red', 'skipped']);
});

describe('an edit to the source outdates passing evidence', () => {
  const editOf = (file: string) => {
    const text = SUITE[file];
    const inserted = fc.tuple(fc.nat(text.length), fc.constantFrom(' ', '\n', ';', 'x', '//', '\uFEFF'));
    return fc.oneof(
      inserted.map(([at, added]) => ({ [file]: text.slice(0, at) + added + text.slice(at) })),
      fc.constantFrom({ [file]: `${text}\n` }, { [file]: '' }, { [file]: null }),
      fc.constant({ [file]: null, [file.replace(/\w+\./, 'moved.')]: text }),
    );
  };
  const added = { 'tests/new.spec.ts': `${IMPORT}test('new', () => {});\n` };

  async function outcomeAfter(edit: Record<string, string | null>, files: Buffer[]) {
    const put = (file, text) => (typeof text === 'string' ? project.write({ [file]: text }) : project.remove(file));
    for (const [file, text] of Object.entries(edit)) put(file, text);
    const outcome = await outcomeOf(files);
    for (const file of Object.keys(edit)) put(file, SUITE[file]);
    return outcome;
  }

  test.for(['with git', 'without git'])('%s', async (name) => {
    const hasGit = name === 'with git';
    const files = runs.passing.map(({ evidence }) =>
      hasGit ? evidence : json.write({ ...json.read(evidence), git: undefined }),
    );
    // An edited config costs a Playwright process, so only a deep sweep varies that edit.
    const edited = Object.keys(SUITE).filter(
      (file) => /^tests/.test(file) || (/^src/.test(file) ? hasGit : ROUNDS > 1),
    );
    const ofConfig = { 'playwright.config.ts': `${SUITE['playwright.config.ts']}\n` };
    const edits = [added, ofConfig, ...sample(fc.oneof(...edited.map(editOf)), 15)];
    for (const edit of edits) expect(await outcomeAfter(edit, files), JSON.stringify(edit)).toBe('failed');
    if (ROUNDS > 1) console.log(`${edits.length} edits`);
    const resaved = { 'tests/cart.spec.ts': SUITE['tests/cart.spec.ts'].replaceAll('\n', '\r\n'), 'notes.md': 'x' };
    expect(await outcomeAfter(resaved, files)).toBe('pass');
  });
});
