// Stands in for git under wine, which cannot wait for a Linux program. It asks git-relay.mjs, through files.
const fs = require('node:fs');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');

const { GIT_RELAY: folder } = process.env;

async function askRelay(args) {
  const name = path.join(folder, require('node:crypto').randomUUID());
  const input = (await buffer(process.stdin)).toString('base64');
  fs.writeFileSync(name, JSON.stringify({ args, input, cwd: process.cwd() }));
  fs.renameSync(name, `${name}.request`);
  while (!fs.existsSync(`${name}.answer`)) await sleep(10);
  const { status, stdout, stderr } = JSON.parse(fs.readFileSync(`${name}.answer`, 'utf8'));
  process.stdout.write(Buffer.from(stdout, 'base64'));
  process.stderr.write(Buffer.from(stderr, 'base64'));
  process.exitCode = status;
}

/** As a preload, it makes this file start wherever git would. */
function replaceGit() {
  const processes = require('node:child_process');
  for (const method of ['spawn', 'execFileSync']) {
    const start = processes[method];
    processes[method] = (command, ...rest) => {
      if (command !== 'git') return start(command, ...rest);
      const [args, options] = rest;
      const env = { ...process.env, GIT_RELAY: folder, NODE_OPTIONS: '' };
      return start(process.execPath, [__filename, ...args], { ...options, env });
    };
  }
  require('node:module').syncBuiltinESMExports();
}

if (require.main === module) askRelay(process.argv.slice(2));
else replaceGit();
