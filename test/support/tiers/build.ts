import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const changedAt = (file: string) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Builds the package unless dist is newer than all that it is made from, so that no test runs old code. */
export default function build({ config: { root } }) {
  const sources = fs.readdirSync(path.join(root, 'src'), { recursive: true }).map((file) => `src/${file}`);
  const inputs = ['src', 'package.json', 'tsup.config.ts', ...sources].map((file) => path.join(root, file));
  if (changedAt(path.join(root, 'dist/cli.js')) > Math.max(...inputs.map(changedAt))) return;
  const tsup = path.join(root, 'node_modules/tsup/dist/cli-default.js');
  execFileSync(process.execPath, [tsup, '--no-dts', '--silent'], { cwd: root, stdio: 'inherit' });
}
