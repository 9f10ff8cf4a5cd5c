// Runs the script that a JSON file names, with the arguments that follow it there.
import fs from 'node:fs';

const [script, ...args]: [string, ...string[]] = JSON.parse(fs.readFileSync(process.argv[2] ?? '', 'utf8'));
process.argv = [process.execPath, script, ...args];
require(script);
