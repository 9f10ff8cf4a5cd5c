// The two forms in which leafproof is installed, both made from the work tree as it is.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkout, commitAll, run, tool } from './shell.mjs';

/** Packs dist/ as it is, without building. */
export async function makeTarball(folder) {
  const { stdout } = await run(checkout, ['npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', folder]);
  return path.join(folder, JSON.parse(stdout)[0].filename);
}

export async function makeGitUrl(folder) {
  const repository = path.join(folder, 'leafproof');
  const { stdout } = await run(checkout, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of stdout.split('\0').filter((name) => name && fs.existsSync(path.join(checkout, name))))
    fs.cpSync(path.join(checkout, file), path.join(repository, file));
  await commitAll(repository);
  const commit = (await run(repository, ['git', 'rev-parse', 'HEAD'])).stdout.trim();
  return `git+${pathToFileURL(repository)}#${commit}`;
}

export async function lintPackage(tarball) {
  await run(checkout, [tool('publint'), 'run', '--strict', tarball]);
  await run(checkout, [tool('attw'), '--no-definitely-typed', tarball]);
  const { packages } = JSON.parse(fs.readFileSync(path.join(checkout, 'package-lock.json'), 'utf8'));
  const withHost = Object.keys(packages).filter((name) => packages[name].resolved);
  assert.deepEqual(withHost, [], 'package-lock.json ties these packages to a registry');
}
