// Runs the dispatch example in a temporary repository, with a local bare origin and a scripted agent.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const checkout = path.join(import.meta.dirname, '..');
const playwrightModules = process.env.LEAFPROOF_TEST_PLAYWRIGHT ?? path.join(checkout, 'node_modules');
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-demo-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
const [cwd, origin] = [path.join(scratch, 'shop'), path.join(scratch, 'origin.git')];

function run(command, ...args) {
  const { status } = spawnSync(command, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

fs.cpSync(path.join(checkout, 'fixtures/projects/dispatch'), cwd, { recursive: true });
fs.writeFileSync(path.join(cwd, '.gitignore'), 'node_modules\ntest-results\n');
fs.mkdirSync(path.join(cwd, 'node_modules/@playwright'), { recursive: true });
fs.symlinkSync(path.join(playwrightModules, '@playwright/test'), path.join(cwd, 'node_modules/@playwright/test'));
run('git', 'init', '--quiet', '--initial-branch=main');
run('git', 'config', 'user.name', 'demo');
run('git', 'config', 'user.email', 'demo@example.com');
run('git', 'add', '--all');
run('git', 'commit', '--quiet', '--message=Plan the checkout');
run('git', 'clone', '--quiet', '--bare', '.', origin);
run('git', 'remote', 'add', 'origin', origin);

const agent = ['--agent=custom', `--agent-cmd=${process.execPath}`, '--agent-arg=agent.mjs'];
run(process.execPath, path.join(checkout, 'dist/cli.js'), 'dispatch', 'checkout', ...agent, '--integrate');
console.log("\nOrigin's main:");
run('git', '--no-pager', '-C', origin, 'log', '--reverse', '--format=%s', 'main');
