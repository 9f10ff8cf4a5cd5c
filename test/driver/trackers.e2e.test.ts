import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { openTracker } from '../../src/driver/trackers/tracker.js';
import { ACTOR } from '../../src/driver/trackers/work-item.js';
import { checkout } from '../support/project.js';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-trackers-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
fs.writeFileSync(
  path.join(scratch, 'bd'),
  `#!/bin/sh\nexec "${process.execPath}" "${checkout}/test/support/scripted-bd.mjs" "$@"\n`,
  { mode: 0o755 },
);

function rootWith(name, content) {
  const root = fs.mkdtempSync(path.join(scratch, 'root-'));
  fs.writeFileSync(path.join(root, name), content);
  return root;
}

const plan = (text, workId = 'w') => openTracker({ root: rootWith('leafproof.plan.yaml', text), workId });
const planOf = (...issues) => JSON.stringify({ version: 1, work: [{ id: 'w', title: 'Cart', issues }] });

function beads(issues, env = {}) {
  const root = rootWith('beads.json', JSON.stringify(issues));
  const tracker = openTracker({ root, workId: 'w', tracker: 'bd', env: { PATH: scratch, ...env } });
  return { ...tracker, stored: () => JSON.parse(fs.readFileSync(path.join(root, 'beads.json'), 'utf8')) };
}

function bead(id, { needs = [], ...fields }: { needs?: string[]; [field: string]: unknown } = {}) {
  const parent = id.split('.').slice(0, -1).join('.');
  const dependencies = needs.map((depends_on_id) => ({ depends_on_id, type: 'blocks' }));
  if (parent) dependencies.push({ depends_on_id: parent, type: 'parent-child' });
  return { id, title: id, status: 'open', dependencies, ...fields };
}

const states = async (tracker) =>
  (await tracker.load()).subIssues.map(({ id, status, claimedBy, isBlocked }) =>
    [id, status, claimedBy, isBlocked && 'blocked'].filter(Boolean).join(' '),
  );

describe.concurrent.each([
  ['plan', (...issues) => plan(planOf(...issues.map((issue) => ({ title: 'x', ...issue }))))],
  [
    'bd',
    (...issues) =>
      beads([bead('w'), ...issues.map(({ id, claimedBy, ...rest }) => bead(id, { assignee: claimedBy, ...rest }))]),
  ],
])('the %s tracker', (_name, open) => {
  test('gives a sub-issue to one caller, again after a release or a reopening', async () => {
    const tracker = open({ id: 'w.1' }, { id: 'w.2', needs: ['w.1'] });
    expect(await Promise.all(['w.1', 'w.1', 'w.2'].map(tracker.claim))).toEqual([true, false, false]);
    expect(await states(tracker)).toEqual([`w.1 in_progress ${ACTOR}`, 'w.2 open blocked']);
    await tracker.release('w.1');
    expect(await tracker.claim('w.1')).toBe(true);
    await tracker.close('w.1');
    await tracker.release('w.1');
    expect((await tracker.load()).subIssues).toMatchObject([
      { status: 'closed' },
      { blockers: ['w.1'], isBlocked: false },
    ]);
    await tracker.reopen('w.1');
    expect(await states(tracker)).toEqual(['w.1 open', 'w.2 open blocked']);
  });

  test("takes its own leftover assignment, but no closed sub-issue and nobody else's", async () => {
    const tracker = open(
      { id: 'w.1', status: 'closed' },
      { id: 'w.2', claimedBy: 'other' },
      { id: 'w.3', claimedBy: ACTOR },
    );
    await tracker.release('w.2');
    expect(await Promise.all(['w.1', 'w.2', 'w.3'].map(tracker.claim))).toEqual([false, false, true]);
  });

  test('creates a pair, and refuses an unknown blocker', async () => {
    const tracker = open();
    const red = await tracker.create({ title: '--all: #1', blockers: [] });
    const green = await tracker.create({ title: 'GREEN: x', blockers: [red] });
    await expect(tracker.create({ title: 'x', blockers: ['nope'] })).rejects.toThrow('unknown id nope');
    expect((await tracker.load()).subIssues).toMatchObject([
      { id: red, title: '--all: #1', blockers: [] },
      { id: green, kind: 'green', blockers: [red] },
    ]);
  });
});

describe('a plan', () => {
  test.each([
    ['RED: adds', 'red', 'adds'],
    ['green:adds', 'green', 'adds'],
    ['[Red] adds', 'red', 'adds'],
    ['Test(RED): adds', 'red', 'adds'],
    ['feat(green): adds', 'green', 'adds'],
    ['Redirect: home', 'other', 'Redirect: home'],
  ])('reads the title %s', async (title, kind, behavior) => {
    expect(await plan(planOf({ id: 1, title })).load()).toMatchObject({
      type: 'assign_scenarios',
      subIssues: [{ id: '1', kind, behavior }],
    });
  });

  const TEXT = `# The cart
version: 1
work:
  - id: 7
    title: Cart
    scenarios: ['@cart']
    issues:
      - id: 1.1
        title: "RED: ${'long '.repeat(30)}" # first
        description:

      - id: 1.10
        title: 'GREEN: adds'
        needs: [1.1]
`;
  test.each([
    ['as it is', (text) => text],
    ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with lists that are not indented', (text) => text.replace(/^ {6}/gm, '    ').replace(/^ {2}/gm, '')],
  ])('keeps its layout %s', async (_name, saved) => {
    const tracker = plan(saved(TEXT), '7');
    await tracker.close('1.10');
    expect(fs.readFileSync(String(tracker.file), 'utf8')).toBe(saved(`${TEXT}        status: closed\n`));
  });

  test('shows an edit made meanwhile, and blockers in other work items', async () => {
    const tracker = plan(planOf());
    await tracker.load();
    const work = [
      { id: 'v', title: 'x', issues: [{ id: 'a', title: 'x' }] },
      { id: 'w', title: 'x', issues: [{ id: 'b', title: 'x', needs: ['a'] }] },
    ];
    fs.writeFileSync(String(tracker.file), JSON.stringify({ version: 1, work }));
    expect(await states(tracker)).toEqual(['b open blocked']);
  });

  test('loses none of 120 claims made at once', async () => {
    const ids = Array.from({ length: 120 }, (_, index) => `i${index}`);
    const tracker = plan(planOf(...ids.map((id) => ({ id, title: id }))));
    await Promise.all(ids.map(tracker.claim));
    const afresh = plan(fs.readFileSync(String(tracker.file)));
    expect(await states(afresh)).toEqual(ids.map((id) => `${id} in_progress ${ACTOR}`));
  });

  const issue = (id, ...needs) => ({ id, title: 'x', needs });
  test.each([
    ['no work item w', 'version: 1\nwork: []'],
    ['a needs the unknown id b', planOf(issue('a', 'b'))],
    ['id 1 is used twice', planOf(issue(1), issue('1'))],
    ['cycle: b needs c needs b', planOf(issue('a', 'b'), issue('b', 'c'), issue('c', 'b'))],
    ['issues.0: Unrecognized key: "need"', planOf({ ...issue('a'), need: [] })],
    ['line 2', 'version: 1\ntitle: RED: adds'],
    ['expected object', ''],
  ])('is refused: %s', async (message, text) => {
    await expect(plan(text).load()).rejects.toMatchObject({
      name: 'LeafproofError',
      message: expect.stringContaining(message),
    });
  });
});

describe.concurrent('bd', () => {
  test.each([{}, { BD_JSON_ENVELOPE: '1' }])('gives all 120 children and the labels with %j', async (env) => {
    const children = Array.from({ length: 120 }, (_, index) => bead(`w.${index + 1}`));
    const labels = ['request_bugfix', 'scenario:@cart', 'ui'];
    const tracker = beads([bead('w', { labels }), bead('unrelated'), ...children], env);
    await tracker.create({ title: 'x', blockers: [] });
    const { type, scenarios, subIssues } = await tracker.load();
    expect([type, scenarios, subIssues.length]).toEqual(['request_bugfix', ['@cart'], 121]);
    expect(subIssues.at(-1)).toMatchObject({ id: 'w.121', scenarios: [] });
  });

  test('turns parents into groups, whose blockers and dependents go to their members', async () => {
    const tracker = beads([
      bead('outside', { status: 'closed' }),
      bead('w'),
      bead('w.1', { needs: ['outside'] }),
      bead('w.1.1', { status: 'closed' }),
      bead('w.2', { needs: ['w.1'] }),
      bead('w.3', { issue_type: 'epic' }),
      bead('w.4', { status: 'deferred' }),
    ]);
    await tracker.close('w.2');
    expect((await tracker.load()).subIssues).toMatchObject([
      { id: 'w.1.1', blockers: ['outside'] },
      { id: 'w.2', blockers: ['w.1.1'], status: 'closed' },
      { id: 'w.4', status: 'in_progress' },
    ]);
  });

  test('waits for a gate, which is no sub-issue', async () => {
    const tracker = beads([bead('w'), bead('w.1', { issue_type: 'gate' }), bead('w.2', { needs: ['w.1'] })]);
    expect(await states(tracker)).toEqual(['w.2 open blocked']);
  });

  test('keeps the epic open when its last child closes', async () => {
    const tracker = beads([bead('w', { issue_type: 'epic' }), bead('w.1')]);
    await tracker.close('w.1');
    expect(tracker.stored()).toMatchObject([{ status: 'open' }, { status: 'closed' }]);
  });

  test('tells a lost race from a fault', async () => {
    const claim = (env) => beads([bead('w'), bead('w.1')], env).claim('w.1');
    expect(await claim({ SCRIPTED_BD_RIVAL: 'other' })).toBe(false);
    await expect(claim({ SCRIPTED_BD_FAILS: 'update' })).rejects.toThrow('database is locked');
  });

  test.each([
    ['no work item w', {}],
    ['Cannot start bd', { PATH: path.join(scratch, 'empty') }],
  ])('is refused: %s', async (message, env) => {
    await expect(beads([], env).load()).rejects.toMatchObject({
      name: 'LeafproofError',
      message: expect.stringContaining(message),
    });
  });
});
