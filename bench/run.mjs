import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { sideBySide } from './support/side-by-side.mjs';

function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** A benchmark yields a `{ label, figures, target, met }` for each comparison. */
async function report(title, comparisons) {
  console.log(`\n${title}`);
  for await (const { label, figures, target, met } of comparisons) {
    console.log(`  ${met ? 'met   ' : 'MISSED'} ${label}: ${figures} (target: ${target})`);
    if (!met) process.exitCode = 1;
  }
}

async function runNamed(names) {
  const available = fs
    .readdirSync(import.meta.dirname)
    .filter((file) => file.endsWith('.bench.mjs'))
    .map((file) => file.replace('.bench.mjs', ''));
  const unknown = names.filter((name) => !available.includes(name));
  if (unknown.length > 0) refuse(`No benchmark is named ${unknown.join(', ')}. Choose from: ${available.join(', ')}.`);
  for (const name of names.length > 0 ? names : available)
    await report(name, (await import(`./${name}.bench.mjs`)).default());
}

async function runAgainst(checkout, specs) {
  if (!fs.existsSync(path.join(checkout, 'dist/cli.js'))) refuse(`${checkout} is not a built checkout of leafproof.`);
  if (!/^[1-9]\d*$/.test(specs)) refuse(`--specs takes a number of spec files, not "${specs}".`);
  await report(`Every command on ${specs} specs, against ${checkout}`, sideBySide(checkout, Number(specs)));
}

const options = { against: { type: 'string' }, specs: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (values.against ? positionals.length > 0 : values.specs)
  refuse('Usage: npm run bench [NAME...], or npm run bench -- --against CHECKOUT [--specs 1000]');
console.log(`Node ${process.version}, ${os.availableParallelism()} cores, load ${os.loadavg()[0].toFixed(1)}`);
await (values.against ? runAgainst(path.resolve(values.against), values.specs ?? '1000') : runNamed(positionals));
