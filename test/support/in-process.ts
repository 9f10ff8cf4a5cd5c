// Runs the CLI's `main` in the test's own process, which saves starting Node and loading Babel and zod each time.
import { Console } from 'node:console';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives properties other values, and returns what puts the old ones back. */
function replace(owner: object, values: object) {
  const before = Object.keys(values).map((key) => [key, Object.getOwnPropertyDescriptor(owner, key)]);
  for (const [key, value] of Object.entries(values)) Object.defineProperty(owner, key, { value, configurable: true });
  return () => Object.defineProperties(owner, Object.fromEntries(before));
}

/** Returns what removes the signal listeners that are added from now on. */
function watchListeners() {
  const before = new Set(SIGNALS.flatMap((name) => process.listeners(name)));
  return () => {
    for (const name of SIGNALS)
      for (const listener of process.listeners(name)) if (!before.has(listener)) process.off(name, listener);
  };
}

async function runAlone(words: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const { main } = await import('../../src/commands/main.js');
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = { stdout: text(stdout), stderr: text(stderr) };
  const home = process.cwd();
  process.chdir(cwd);
  const undos = [
    () => process.chdir(home),
    watchListeners(),
    replace(process, { stdout, stderr, env: { ...env } }),
    replace(globalThis, { console: new Console(stdout, stderr) }),
  ];
  const code = await main(words).finally(() => {
    for (const undo of undos) undo();
    stdout.end();
    stderr.end();
  });
  return { code, stdout: await printed.stdout, stderr: await printed.stderr };
}

/** A process has one current folder and one stdout. */
const inTurn = pLimit(1);

export const runMain = (words: string[], cwd: string, env: NodeJS.ProcessEnv) => inTurn(runAlone, words, cwd, env);
