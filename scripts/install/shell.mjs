import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const tool = (name) => path.join(checkout, 'node_modules/.bin', name);

// `npm run` names the checkout in these, and puts its programs on PATH.
const LEADS_TO_CHECKOUT = /^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD|GIT_)/;
const userEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LEADS_TO_CHECKOUT.test(name))),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.endsWith(path.join('node_modules', '.bin')))
    .join(path.delimiter),
  // In CI, leafproof would annotate the job with the failures that are expected here.
  GITHUB_ACTIONS: undefined,
  GITHUB_STEP_SUMMARY: undefined,
};

/** Runs a program, and throws with its output unless it exits with `code`. */
export async function run(cwd, [program, ...args], { code = 0, env } = {}) {
  const result = await new Promise((resolve) => {
    execFile(program, args, { cwd, env: { ...userEnv, ...env }, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ).stdin.end();
  });
  const command = [path.basename(program), ...args].join(' ');
  assert.ok(result.code === code, `${command} exited ${result.code}, not ${code}:\n${result.stdout}${result.stderr}`);
  return result;
}

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

export async function commitAll(folder) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  await run(folder, ['git', 'init', '--quiet']);
  await run(folder, ['git', 'add', '--all']);
  await run(folder, ['git', ...author, 'commit', '--quiet', '--no-gpg-sign', '--message=Start']);
}
