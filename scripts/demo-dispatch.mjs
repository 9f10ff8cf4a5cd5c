// Runs the dispatch example in a temporary repository, with a local bare origin and a scripted agent.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { AGENT_FLAGS, CLI, layOutExample } from './dispatch-example.mjs';

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-demo-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
const { cwd, origin } = layOutExample(scratch);

function run(command, ...args) {
  const { status } = spawnSync(command, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

run(process.execPath, CLI, 'dispatch', 'checkout', ...AGENT_FLAGS, '--integrate');
console.log("\nOrigin's main:");
run('git', '--no-pager', '-C', origin, 'log', '--reverse', '--format=%s', 'main');
