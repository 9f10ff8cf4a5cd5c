import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const checkout = path.join(import.meta.dirname, '../..');

export const LEAFPROOF = 'node_modules/leafproof/dist/cli.js';
export const PLAYWRIGHT = 'node_modules/@playwright/test/cli.js';

/** A temporary project, removed at exit. leafproof is copied in, since Playwright would transpile a linked one. */
export function createProject(files) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-bench-')));
  process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  const inRoot = (file) => path.join(root, file);
  const withFolder = (file) => {
    fs.mkdirSync(path.dirname(inRoot(file)), { recursive: true });
    return inRoot(file);
  };

  const { dependencies } = JSON.parse(fs.readFileSync(path.join(checkout, 'package.json'), 'utf8'));
  for (const name of ['@playwright/test', ...Object.keys(dependencies)])
    fs.symlinkSync(path.join(checkout, 'node_modules', name), withFolder(`node_modules/${name}`), 'junction');
  for (const name of ['package.json', 'dist', 'skill'])
    fs.cpSync(path.join(checkout, name), inRoot(`node_modules/leafproof/${name}`), { recursive: true });
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(withFolder(file), text);

  return { root, path: inRoot, remove: (file) => fs.rmSync(inRoot(file), { recursive: true, force: true }) };
}

/** Makes the project a git repository with everything committed. */
export function commitAll(project) {
  fs.writeFileSync(project.path('.gitignore'), 'node_modules\ntest-results\n');
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'start'],
  ])
    execFileSync('git', args, { cwd: project.root });
}
