// The dispatch example as a repository, with a local bare origin and a scripted agent.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const checkout = path.join(import.meta.dirname, '..');
const playwrightModules = process.env.LEAFPROOF_TEST_PLAYWRIGHT ?? path.join(checkout, 'node_modules');

export const CLI = path.join(checkout, 'dist/cli.js');
export const AGENT_FLAGS = ['--agent=custom', `--agent-cmd=${process.execPath}`, '--agent-arg=agent.mjs'];

/** Makes the project and its origin inside `folder`. */
export function layOutExample(folder) {
  const [cwd, origin] = [path.join(folder, 'shop'), path.join(folder, 'origin.git')];
  const git = (...args) => execFileSync('git', args, { cwd });
  fs.cpSync(path.join(checkout, 'fixtures/projects/dispatch'), cwd, { recursive: true });
  fs.writeFileSync(path.join(cwd, '.gitignore'), 'node_modules\ntest-results\n');
  fs.mkdirSync(path.join(cwd, 'node_modules/@playwright'), { recursive: true });
  fs.symlinkSync(path.join(playwrightModules, '@playwright/test'), path.join(cwd, 'node_modules/@playwright/test'));
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'demo');
  git('config', 'user.email', 'demo@example.com');
  git('add', '--all');
  git('commit', '--quiet', '--message=Plan the checkout');
  git('clone', '--quiet', '--bare', '.', origin);
  git('remote', 'add', 'origin', origin);
  return { cwd, origin };
}
