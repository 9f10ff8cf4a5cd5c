// Installs versions of Playwright and Node. They are kept until the next `npm ci`.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const cache = path.join(fs.realpathSync(new URL('../../node_modules', import.meta.url)), '.cache/versions');
const output = (program, args) => execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

function installedOnce(name, install) {
  const folder = path.join(cache, name);
  const complete = `${folder}.complete`;
  if (!fs.existsSync(complete)) {
    fs.rmSync(folder, { recursive: true, force: true });
    install(folder);
    fs.writeFileSync(complete, '');
  }
  return folder;
}

/** The newest patch of a minor version such as `1.56`, or the newest release for `latest`. */
export function installPlaywright(wanted) {
  const matching = [JSON.parse(output('npm', ['view', '--json', `@playwright/test@${wanted}`, 'version']))].flat();
  const version = matching.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
  const folder = installedOnce(`playwright-${version}`, (prefix) =>
    output('npm', ['install', '--no-audit', '--no-fund', '--prefix', prefix, `@playwright/test@${version}`]),
  );
  return { version, modules: path.join(folder, 'node_modules') };
}

/** `wanted` are micromamba's arguments. Gives the folder. */
export function installFromConda(name, wanted) {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return installedOnce(name, (prefix) =>
    output('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...wanted]),
  );
}

export function installNode(major) {
  const folder = installFromConda(`node-${major}`, [`nodejs=${major}`]);
  const program = path.join(folder, 'bin/node');
  return { version: output(program, ['--print', 'process.versions.node']).trim(), program };
}
