// Does what the JSON in its first argument says for its work unit, and by default writes one note.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const { LEAFPROOF_WORKER: worker, LEAFPROOF_MANIFEST: manifest } = process.env;
const { calls, ...script } = JSON.parse(process.argv[2]);
fs.appendFileSync(calls, `${worker}\n`);
const turn = fs
  .readFileSync(calls, 'utf8')
  .split('\n')
  .filter((name) => name === worker).length;
const turns = [script[worker] ?? {}].flat();
const {
  write = { [`notes/${worker}.md`]: `turn ${turn}\n` },
  waitMs = 0,
  shell,
  ...fields
} = turns[turn - 1] ?? turns.at(-1);

await new Promise((resolve) => setTimeout(resolve, waitMs));
for (const [file, text] of Object.entries(write)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
if (shell) execSync(shell, { stdio: 'inherit' });
fs.writeFileSync(manifest, JSON.stringify({ files: Object.keys(write), summary: 'as scripted', ...fields }));
