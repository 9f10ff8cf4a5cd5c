// A disposable Windows, made by wine, with Windows Node on its PATH.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installFromConda } from '../versions/tools.mjs';
import { relayGit } from './git-relay.mjs';

const TIMEOUT_MS = 90_000;

/** Wine shows the whole file system as drive Z. */
export const onDriveZ = (file) => `Z:${path.resolve(file).replaceAll('/', '\\')}`;
export const ownScript = (name) => onDriveZ(fileURLToPath(new URL(name, import.meta.url)));

/** `work` gets the folder of drive C, and a function that runs a Windows program. */
export async function withWine(work) {
  const node = process.env.WINDOWS_NODE ?? installFromConda('windows-node', ['--platform=win-64', 'nodejs=20']);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-wine-'));
  const [prefix, relayFolder] = [path.join(folder, 'prefix'), path.join(folder, 'git')];
  const driveC = path.join(prefix, 'drive_c');
  const wineEnv = {
    PATH: process.env.PATH,
    HOME: folder,
    WINEPREFIX: prefix,
    WINEPATH: onDriveZ(node),
    WINEDEBUG: '-all',
    // Otherwise wine offers to download .NET and a browser engine.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    GIT_RELAY: onDriveZ(relayFolder),
    NODE_OPTIONS: `--require ${JSON.stringify(ownScript('git-client.cjs'))}`,
  };

  let runs = 0;
  async function run(words, { cwd = folder, env } = {}) {
    // Windows Node crashes on a Unix pipe, so each stream is a file.
    const files = ['in', 'out', 'err'].map((name) => path.join(folder, `${runs++}.${name}`));
    const stdio = files.map((file) => fs.openSync(file, 'w+'));
    const options = { cwd, env: { ...wineEnv, ...env }, stdio, timeout: TIMEOUT_MS };
    const [code] = await once(spawn('wine', words, options), 'exit');
    for (const descriptor of stdio) fs.closeSync(descriptor);
    const [, stdout, stderr] = files.map((file) => fs.readFileSync(file, 'utf8'));
    return { code, stdout, stderr };
  }

  const toLinux = (file) =>
    path.join(prefix, 'dosdevices', file[0].toLowerCase() + file.slice(1).replaceAll('\\', '/'));
  const relay = relayGit(relayFolder, toLinux);
  try {
    await run(['wineboot', '--init']);
    await run(['winecfg', '-v', 'win10']);
    // TEMP has a short name, as on GitHub's runners.
    fs.mkdirSync(path.join(driveC, 'temporary files'));
    const short = await run(['winepath', '--short', 'C:\\temporary files']);
    await run(['reg', 'add', 'HKCU\\Environment', '/v', 'TEMP', '/d', short.stdout.trim(), '/f']);
    return await work({ driveC, run });
  } finally {
    relay.close();
    spawnSync('wineserver', ['--kill'], { env: wineEnv });
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
