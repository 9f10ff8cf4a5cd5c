import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openTracker } from '../../../src/driver/trackers/tracker.js';
import { checkout } from '../../support/project.js';
import { bead, behavesAsTracker, rootWith, scratch, states } from './contract.js';

fs.writeFileSync(
  path.join(scratch, 'bd'),
  `#!/bin/sh\nexec "${process.execPath}" "${checkout}/test/support/scripted-bd.mjs" "$@"\n`,
  { mode: 0o755 },
);

function beads(issues, env = {}) {
  const root = rootWith('beads.json', JSON.stringify(issues));
  const tracker = openTracker({ root, workId: 'w', tracker: 'bd', env: { PATH: scratch, ...env } });
  return { ...tracker, stored: () => JSON.parse(fs.readFileSync(path.join(root, 'beads.json'), 'utf8')) };
}

describe.concurrent('bd', () => {
  behavesAsTracker((...issues) =>
    beads([bead('w'), ...issues.map(({ id, claimedBy, ...rest }) => bead(id, { assignee: claimedBy, ...rest }))]),
  );

  test.each([{}, { BD_JSON_ENVELOPE: '1' }])('gives all 120 children and the labels with %j', async (env) => {
    const children = Array.from({ length: 120 }, (_, index) => bead(`w.${index + 1}`));
    const labels = ['request_bugfix', 'scenario:@cart', 'ui'];
    const tracker = beads([bead('w', { labels }), bead('unrelated'), ...children], env);
    await tracker.create('x', []);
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

  test('takes only what bd calls ready', async () => {
    const waiting = (id, type, depends_on_id) =>
      bead(id, { dependencies: [...bead(id).dependencies, { type, depends_on_id }] });
    const tracker = beads([
      ...['w', 'o', 'o.1', 'w.1'].map((id) => bead(id)),
      waiting('w.2', 'waits-for', 'o'),
      waiting('w.3', 'conditional-blocks', 'w.1'),
      waiting('w.4', 'blocks', 'external:payments:cards'),
      bead('w.5', { defer_until: '2999-01-01T00:00:00Z' }),
      waiting('w.6', 'related', 'o'),
    ]);
    const found = (await tracker.load()).subIssues.map(({ isBlocked, needs }) => isBlocked && needs);
    expect(found).toEqual([false, ['o.1'], ['w.1'], [], [], false]);
  });

  test('closes a finished group only if something waits for it', async () => {
    const groups = ['w.1', 'w.2'].flatMap((id) => [bead(id), bead(`${id}.1`, { status: 'closed' })]);
    const tracker = beads([bead('w'), ...groups, bead('w.3', { needs: ['w.1'] })]);
    await tracker.closeGroups();
    expect(
      tracker
        .stored()
        .filter(({ status }) => status === 'open')
        .map(({ id }) => id),
    ).toEqual(['w', 'w.2', 'w.3']);
    expect(await tracker.claim('w.3')).toBe(true);
  });

  test('keeps the epic open when its last child closes', async () => {
    const tracker = beads([bead('w', { issue_type: 'epic' }), bead('w.1')]);
    await tracker.close('w.1');
    expect(tracker.stored()).toMatchObject([{ status: 'open' }, { status: 'closed' }]);
  });

  test('tells a lost race from a fault', async () => {
    const claim = (env) => beads([bead('w'), bead('w.1')], env).claim('w.1');
    expect(await claim({ SCRIPTED_BD_RIVAL: 'other' })).toBe(false);
    expect(await claim({ SCRIPTED_BD_BLOCKER: 'external:payments:cards' })).toBe(false);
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
