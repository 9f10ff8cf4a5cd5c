import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { isAlive } from '../../../src/host/process/state.js';
import { endTree, MARKS } from '../../../src/host/process/tree.js';

test('ending a tree spares a process that only quotes its mark', async ({ onTestFinished }) => {
  const [outer, mark] = [randomUUID(), randomUUID()];
  const start = (env) => {
    const child = spawn('sleep', ['600'], { env: { ...process.env, ...env } });
    onTestFinished(() => void child.kill());
    return child;
  };
  const [member, stranger] = [start({ [MARKS]: `${outer} ${mark}` }), start({ [MARKS]: outer, SEARCH: mark })];
  await Promise.all([once(member, 'exit'), endTree(mark)]);
  expect([member.signalCode, isAlive(stranger.pid)]).toEqual(['SIGTERM', true]);
});
