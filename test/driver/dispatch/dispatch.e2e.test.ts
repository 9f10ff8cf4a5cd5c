import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { checkout, IMPORT, Project } from '../../support/project.js';
import { chore, setUp } from './set-up.js';

const priceSpec = (check) =>
  `${IMPORT}import { price } from '../price';\ntest('costs', () => { expect(price()).${check}; });`;
const PRICED = { 'price.ts': 'export const price = () => 2;', 'tests/price.spec.ts': priceSpec('toBe(2)') };

describe.concurrent('dispatch', () => {
  it('takes the documented example through to work_done', async ({ onTestFinished }) => {
    const { code, stdout, stderr } = await new Project({}, onTestFinished).node([
      path.join(checkout, 'scripts/demo-dispatch.mjs'),
    ]);
    expect(code, stdout + stderr).toBe(0);
    expect(stderr).toContain('Layer 2: green-subtotal, green-shipping, red-total');
    expect(stdout).toContain('work_done checkout');
    expect(stdout).toMatch(/test\(red\): total\n.*feat\(green\): total\n/s);
  });

  it('stops at a failed gate, releases the claim and keeps the work', async ({ onTestFinished }) => {
    const write = { 'tests/a.spec.ts': `${IMPORT}test.skip('adds', () => { expect(1).toBe(1); });` };
    const issues = [{ id: 'r', title: 'RED: adds' }, chore('beside'), chore('later', ['beside'])];
    const { dispatch, statuses, subjects } = await setUp(onTestFinished, issues, { r: { write } });
    const result = await dispatch();
    expect(result).toMatchObject({
      code: 1,
      status: 'failed',
      failures: [{ issue: 'r', cause: 'gate', message: expect.stringContaining('already passes') }],
    });
    expect(fs.existsSync(path.join(result.failures[0].keptAt, 'tests/a.spec.ts'))).toBe(true);
    expect(statuses()).toEqual(['open', 'closed', 'open']);
    expect(await subjects()).toEqual(['Chore beside']);
  });

  it('stops at a conflict, and redoes that sub-issue from the new tip', async ({ onTestFinished }) => {
    const script = { a: { write: { 'same.md': 'a' } }, b: { write: { 'same.md': 'b' } } };
    const { dispatch, statuses } = await setUp(onTestFinished, [chore('a'), chore('b')], script);
    const result = await dispatch();
    expect(result).toMatchObject({ code: 1, failures: [{ issue: 'b', cause: 'conflict' }] });
    expect(fs.readFileSync(path.join(result.failures[0].keptAt, 'same.md'), 'utf8')).toBe('b');
    expect(statuses()).toEqual(['closed', 'open']);
    expect(await dispatch()).toMatchObject({ code: 0, status: 'drained', layers: [['b']] });
  });

  it('reopens a sub-issue for a failed scenario, within the bound', async ({ onTestFinished }) => {
    const spec = `${IMPORT}import { paid } from '../paid';\ntest('pays @pay', () => { expect(paid()).toBe(2); });`;
    const paying = (value) => ({ 'paid.ts': `export const paid = () => ${value};` });
    const { dispatch, calls } = await setUp(
      onTestFinished,
      [chore('a')],
      { a: [{ write: { 'tests/s.spec.ts': spec, ...paying(1) } }, { write: paying(2) }] },
      { scenarios: ['@pay'] },
    );
    expect(await dispatch()).toMatchObject({ code: 0, status: 'drained', reopened: ['a'], layers: [['a'], ['a']] });
    expect(await dispatch('--max-rounds=1', '--scenario-cmd=exit 1')).toMatchObject({
      code: 1,
      failures: [{ cause: 'scenarios' }],
    });
    expect(calls()).toEqual(['a', 'a']);
  });

  it('lands nothing until the reviewer approves, with no edit', async ({ onTestFinished }) => {
    const review = [{ write: {}, approved: false }, { write: {} }, { approved: true }];
    const { dispatch, calls, published } = await setUp(onTestFinished, [chore('a')], { review });
    for (const _ of review) expect((await dispatch('--integrate')).failures).toMatchObject([{ cause: 'review' }]);
    expect(calls()).toEqual(['a', 'review', 'review', 'review']);
    expect(await published()).toEqual(['change']);
  });

  it('lands only a merge that passes the whole suite, unreviewed for a bugfix with no scenarios', async ({
    onTestFinished,
  }) => {
    const script = { a: { write: { 'price.ts': 'export const price = () => 3;' } } };
    const files = { ...PRICED, 'tests/price.spec.ts': priceSpec('toBeGreaterThan(0)') };
    const { project, dispatch, calls, published } = await setUp(
      onTestFinished,
      [chore('a')],
      script,
      { type: 'request_bugfix' },
      files,
    );
    await dispatch();
    const push = async (check) => {
      project.write({ 'tests/price.spec.ts': priceSpec(check) });
      await project.commit(check);
      await project.git('push', '-q', 'origin', 'main');
    };
    await push('toBe(2)');
    expect((await dispatch('--integrate')).failures).toMatchObject([
      { cause: 'integration', message: expect.stringContaining('tests/price.spec.ts') },
    ]);
    expect(await published()).toEqual(['change', 'toBe(2)']);
    await push('toBe(3)');
    expect(await dispatch('--integrate')).toMatchObject({ status: 'work_done' });
    expect(await published()).toEqual(['Chore a', 'Merge bc/w', 'change', 'toBe(2)', 'toBe(3)']);
    expect(calls()).toEqual(['a']);
  });

  it('commits no chore that deletes a test or breaks the config', async ({ onTestFinished }) => {
    const script = {
      deletes: { write: {}, shell: 'rm tests/price.spec.ts', files: ['tests/price.spec.ts'] },
      breaks: { write: { 'playwright.config.ts': 'throw new Error("no config");' } },
    };
    const { dispatch, subjects } = await setUp(onTestFinished, [chore('deletes'), chore('breaks')], script, {}, PRICED);
    expect((await dispatch()).failures).toMatchObject([
      { cause: 'gate', message: expect.stringContaining('tests/price.spec.ts') },
      { cause: 'gate', message: expect.stringContaining('no config') },
    ]);
    expect(await subjects()).toEqual([]);
  });

  it('publishes neither unpushed commits nor a RED that has no GREEN', async ({ onTestFinished }) => {
    const unpushed = await setUp(onTestFinished, [chore('a')], {}, { type: 'request_maintenance' });
    unpushed.project.write({ 'private.md': 'x' });
    await unpushed.project.commit('draft');
    expect((await unpushed.dispatch('--integrate')).failures).toMatchObject([
      { cause: 'integration', message: expect.stringContaining('private.md') },
    ]);

    const write = {
      'tests/a.spec.ts': `${IMPORT}test.skip('adds', () => { expect(Math.sign(process.pid)).toBe(2); });`,
    };
    const lone = await setUp(
      onTestFinished,
      [{ id: 'r', title: 'RED: adds' }],
      { r: { write } },
      { type: 'request_maintenance' },
    );
    expect(await lone.dispatch('--integrate')).toMatchObject({ code: 1, status: 'blocked' });
  });

  it('resumes after SIGKILL with nothing done twice or lost', async ({ onTestFinished }) => {
    const issues = [chore('first'), chore('quick', ['first']), chore('slow', ['first'])];
    const { project, start, dispatch, calls, subjects } = await setUp(onTestFinished, issues, {
      slow: [{ waitMs: 60_000 }, {}],
    });
    const { child, done } = start();
    await vi.waitFor(
      async () => {
        expect(calls()).toEqual(['first', 'quick', 'slow']);
        expect(await project.git('for-each-ref', 'refs/leafproof')).not.toBe('');
      },
      { timeout: 60_000, interval: 100 },
    );
    child.kill('SIGKILL');
    await done;
    expect(await dispatch()).toMatchObject({ code: 0, status: 'drained' });
    expect(calls()).toEqual(['first', 'quick', 'slow', 'slow']);
    expect(await subjects()).toEqual(['Chore first', 'Chore quick', 'Chore slow']);
  });

  it('files a discovered behaviour, and reports what waits as blocked', async ({ onTestFinished }) => {
    const issues = [chore('a'), { ...chore('taken'), status: 'in_progress', claimedBy: 'another' }];
    const { project, dispatch } = await setUp(onTestFinished, issues);
    expect(await dispatch()).toMatchObject({
      code: 1,
      status: 'blocked',
      failures: [{ issue: 'taken', message: 'it is claimed by another' }],
    });
    const second = await setUp(onTestFinished, [chore('a')], { a: { newBehaviors: ['rounding'] } });
    await second.dispatch();
    expect((await second.project.cli(['dispatch', 'w', '--dry-run'])).stdout).toMatch(
      /^Layer 1\n.*RED: rounding\nLayer 2\n.*GREEN: rounding\n$/,
    );
    expect((await project.cli(['dispatch', 'nope', '--dry-run'])).code).toBe(2);
  });

  it('refuses more discoveries than it can file, rather than drop some', async ({ onTestFinished }) => {
    const newBehaviors = Array.from({ length: 101 }, (_, index) => `behaviour ${index}`);
    const { dispatch } = await setUp(onTestFinished, [chore('a')], { a: { newBehaviors } });
    const failures = [{ cause: 'agent', message: expect.stringContaining('more than 100') }];
    expect(await dispatch()).toMatchObject({ code: 3, failures });
  });

  it('refuses a cycle and an unclean tree before any agent starts', async ({ onTestFinished }) => {
    const cyclic = await setUp(onTestFinished, [chore('a', ['b']), chore('b', ['a'])]);
    expect(await cyclic.start().done).toMatchObject({ code: 2, stderr: expect.stringMatching(/cycle/i) });
    const unclean = await setUp(onTestFinished, [chore('a')]);
    unclean.project.write({ 'draft.ts': '' });
    expect(await unclean.start().done).toMatchObject({ code: 2, stderr: expect.stringContaining('draft.ts') });
    expect([...cyclic.calls(), ...unclean.calls()]).toEqual([]);
  });
});
