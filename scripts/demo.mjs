// Runs fixtures/projects/demo in a temporary copy, where leafproof is linked in as if installed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const playwrightModules = process.env.LEAFPROOF_TEST_PLAYWRIGHT ?? path.join(checkout, 'node_modules');
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-demo-'));

function show(program, script, command) {
  console.log(`$ npx ${program} ${command}`);
  const { status } = spawnSync(process.execPath, [script, command], {
    cwd: project,
    stdio: 'inherit',
  });
  console.log(`(${program} exited ${status})\n`);
  return status;
}

try {
  fs.cpSync(path.join(checkout, 'fixtures/projects/demo'), project, { recursive: true });
  const modules = path.join(project, 'node_modules');
  fs.mkdirSync(modules);
  fs.symlinkSync(checkout, path.join(modules, 'leafproof'), 'junction');
  fs.symlinkSync(path.join(playwrightModules, '@playwright'), path.join(modules, '@playwright'), 'junction');

  const playwright = show('playwright', path.join(modules, '@playwright/test/cli.js'), 'test');
  const leafproof = show('leafproof', path.join(checkout, 'dist/cli.js'), 'verify');
  process.exitCode = playwright === 0 && leafproof === 1 ? 0 : 1;
} finally {
  fs.rmSync(project, { recursive: true, force: true });
}
