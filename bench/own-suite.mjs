// Times every command on a copy of your suite: node bench/own-suite.mjs FOLDER [CONFIG]
import fs from 'node:fs';
import path from 'node:path';
import { timeCommands } from './support/commands.mjs';
import { seconds } from './support/measure.mjs';
import { createProject } from './support/project.mjs';

const [folder, config] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node bench/own-suite.mjs FOLDER [CONFIG]');
  process.exit(2);
}

const project = createProject({});
const filter = (file) => !['.git', 'node_modules'].includes(path.basename(file));
fs.cpSync(folder, project.root, { recursive: true, verbatimSymlinks: true, filter });
for (const { name, viaCli, viaLibrary } of timeCommands(project, config))
  console.log(`${name}: CLI ${seconds(viaCli.wall)}${viaLibrary ? `, library ${seconds(viaLibrary.wall)}` : ''}`);
