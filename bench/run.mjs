import fs from 'node:fs';
import os from 'node:os';

const available = fs
  .readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.mjs'))
  .map((file) => file.replace('.bench.mjs', ''));
const names = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = names.filter((name) => !available.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(', ')}. Choose from: ${available.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${os.availableParallelism()} cores, load ${os.loadavg()[0].toFixed(1)}`);
for (const name of names) {
  console.log(`\n${name}`);
  // A benchmark's default export yields a `{ label, figures, target, met }` for each comparison.
  const { default: benchmark } = await import(`./${name}.bench.mjs`);
  for await (const { label, figures, target, met } of benchmark()) {
    console.log(`  ${met ? 'met   ' : 'MISSED'} ${label}: ${figures} (target: ${target})`);
    if (!met) process.exitCode = 1;
  }
}
