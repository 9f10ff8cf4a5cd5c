import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { Tracker } from '../../../src/driver/trackers/tracker.js';
import { ACTOR } from '../../../src/driver/trackers/work-item.js';

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-trackers-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

export function rootWith(name, content) {
  const root = fs.mkdtempSync(path.join(scratch, 'root-'));
  fs.writeFileSync(path.join(root, name), content);
  return root;
}

export function bead(id, { needs = [], ...fields }: { needs?: string[]; [field: string]: unknown } = {}) {
  const parent = id.split('.').slice(0, -1).join('.');
  const dependencies = needs.map((depends_on_id) => ({ depends_on_id, type: 'blocks' }));
  if (parent) dependencies.push({ depends_on_id: parent, type: 'parent-child' });
  return { id, title: id, status: 'open', dependencies, ...fields };
}

export const states = async (tracker) =>
  (await tracker.load()).subIssues.map(({ id, status, claimedBy, isBlocked }) =>
    [id, status, claimedBy, isBlocked && 'blocked'].filter(Boolean).join(' '),
  );

/** What holds for every tracker. `open` makes one whose work item has these sub-issues. */
export function behavesAsTracker(open: (...issues) => Tracker) {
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

  test('creates a pair', async () => {
    const tracker = open();
    const red = await tracker.create('--all: #1', []);
    const green = await tracker.create('GREEN: x', [red]);
    expect((await tracker.load()).subIssues).toMatchObject([
      { id: red, title: '--all: #1', blockers: [] },
      { id: green, kind: 'green', blockers: [red] },
    ]);
  });
}
