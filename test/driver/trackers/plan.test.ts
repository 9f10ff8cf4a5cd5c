import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openTracker } from '../../../src/driver/trackers/tracker.js';
import { ACTOR } from '../../../src/driver/trackers/work-item.js';
import { behavesAsTracker, rootWith, states } from './contract.js';

const plan = (text, workId = 'w') => openTracker({ root: rootWith('leafproof.plan.yaml', text), workId });
const planOf = (...issues) => JSON.stringify({ version: 1, work: [{ id: 'w', title: 'Cart', issues }] });

describe('a plan', () => {
  behavesAsTracker((...issues) => plan(planOf(...issues.map((issue) => ({ title: 'x', ...issue })))));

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

  test('is refused for a cycle through other work, but not for faults that it does not wait for', async () => {
    const withOther = (...others) => {
      const work = [
        { id: 'v', title: 'x', issues: others },
        { id: 'w', title: 'x', issues: [issue('mine', 'theirs')] },
      ];
      return plan(JSON.stringify({ version: 1, work }));
    };
    await expect(withOther(issue('theirs', 'mine')).load()).rejects.toThrow('mine needs theirs needs mine');
    expect(await states(withOther(issue('theirs', 'gone'), issue('loop', 'loop')))).toEqual(['mine open blocked']);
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
