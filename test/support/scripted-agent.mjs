// A `custom` agent that does what the JSON file in its first argument says, under the name of its work unit.
// A repair takes the entry of its round, as in `repair2`, else `repair`. A unit with no entry has nothing to test.
import fs from 'node:fs';
import path from 'node:path';

const prompt = fs.readFileSync(0, 'utf8');
const { LEAFPROOF_WORKER: worker, LEAFPROOF_MANIFEST: manifestPath } = process.env;
const script = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
const round = /^Repair round: (\d+)$/m.exec(prompt)?.[1] ?? '';
const { write = {}, lists, failures, printsEnv, hangs, dropsOnce } = script[worker + round] ?? script[worker] ?? {};

if (dropsOnce && !fs.existsSync(`${process.argv[2]}.dropped`)) {
  fs.writeFileSync(`${process.argv[2]}.dropped`, '');
  console.error('ECONNRESET');
  process.exit(1);
}

for (const [file, text] of Object.entries(write)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (text === null) fs.rmSync(file);
  else fs.writeFileSync(file, text);
}
const summary = printsEnv ? JSON.stringify(process.env) : 'Done.';
console.log(summary);
fs.writeFileSync(manifestPath, JSON.stringify({ files: lists ?? Object.keys(write), summary, failures }));

if (hangs) {
  fs.writeFileSync(`${process.argv[2]}.pid`, String(process.pid));
  setTimeout(() => {}, 60_000);
}
