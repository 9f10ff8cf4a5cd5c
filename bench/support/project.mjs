import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const THIS_CHECKOUT = path.join(import.meta.dirname, '../..');

export const LEAFPROOF = 'node_modules/leafproof/dist/cli.js';
export const PLAYWRIGHT = 'node_modules/@playwright/test/cli.js';

const roots = [];
process.on('exit', () => {
  for (const root of roots) fs.rmSync(root, { recursive: true, force: true });
});

/** A temporary project, removed at exit. leafproof is copied in, since Playwright would transpile a linked one. */
export function createProject(files, checkout = THIS_CHECKOUT) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-bench-')));
  roots.push(root);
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
  const write = (texts) => {
    for (const [file, text] of Object.entries(texts)) fs.writeFileSync(withFolder(file), text);
  };
  write(files);

  return { root, path: inRoot, write, remove: (file) => fs.rmSync(inRoot(file), { recursive: true, force: true }) };
}

export function git(project, ...args) {
  execFileSync('git', args, { cwd: project.root, stdio: 'pipe' });
}

/** Commits everything, making the repository first if need be. */
export function commitAll(project, message = 'start') {
  if (!fs.existsSync(project.path('.git'))) {
    fs.appendFileSync(project.path('.gitignore'), '\nnode_modules\ntest-results\n');
    git(project, 'init', '-q', '-b', 'main');
    git(project, 'config', 'user.name', 'bench');
    git(project, 'config', 'user.email', 'bench@example.com');
    // A collection in the background would be timed with the next command.
    git(project, 'config', 'gc.auto', '0');
  }
  git(project, 'add', '-A');
  git(project, 'commit', '-qm', message);
}
