// Fails a unit test that starts a process, even if the code under test catches the error.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { afterAll, afterEach, expect } from 'vitest';

const ADVICE = 'A unit test starts no process. Name the file *.e2e.test.ts, or use test/support/memory.ts';
const started: string[] = [];

for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork'])
  childProcess[name] = (command: string) => {
    started.push(command);
    throw new Error(`${ADVICE}: ${command}`);
  };
syncBuiltinESMExports();

const expectNoneStarted = () => expect(started.splice(0), ADVICE).toEqual([]);
afterEach(expectNoneStarted);
afterAll(expectNoneStarted);
