// An agent that takes no time: it writes the files that the JSON file in its argument holds for its work unit.
import fs from 'node:fs';
import path from 'node:path';

const { LEAFPROOF_WORKER: worker, LEAFPROOF_MANIFEST: manifest } = process.env;
const files = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'))[worker] ?? {};
for (const [file, text] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
fs.writeFileSync(manifest, JSON.stringify({ files: Object.keys(files), summary: 'done' }));
