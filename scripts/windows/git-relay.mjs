// Answers git-client.cjs with this machine's git. So a check shows how leafproof handles paths, not how Git for Windows does.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** `toLinux` translates a Windows path. Gives the watcher, to be closed. */
export function relayGit(folder, toLinux) {
  fs.mkdirSync(folder);
  return fs.watch(folder, (_event, name) => {
    const file = path.join(folder, name);
    if (!name.endsWith('.request') || !fs.existsSync(file)) return;
    const { args, input, cwd } = JSON.parse(fs.readFileSync(file, 'utf8'));
    const options = { cwd: toLinux(cwd), input: Buffer.from(input, 'base64'), env: { PATH: process.env.PATH } };
    const { status, stdout, stderr } = spawnSync('git', args, options);
    const answer = { status, stdout: stdout.toString('base64'), stderr: stderr.toString('base64') };
    fs.writeFileSync(file, JSON.stringify(answer));
    fs.renameSync(file, file.replace(/request$/, 'answer'));
  });
}
