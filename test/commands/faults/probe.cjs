// Preloaded into leafproof and every Node process under it. It logs what they do, and stages the fault in FAULT.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { log, at, nth = 1, signal, group, fullFolder } = JSON.parse(process.env.FAULT);
const { appendFileSync, readFileSync, writeFileSync, renameSync } = fs;

/** `at` is an event's number, or its name. The first line of the log is leafproof's own start. */
function event(name) {
  const own = `${process.pid} ${Math.random()} ${name}`;
  appendFileSync(log, `${own}\n`);
  const lines = readFileSync(log, 'utf8').split('\n');
  const due = typeof at === 'string' ? lines.filter((line) => line.endsWith(` ${at}`))[nth - 1] : lines[at];
  if (due === own) process.kill(Number.parseInt(lines[0], 10) * (group ? -1 : 1), signal);
}

const { spawn } = childProcess;
childProcess.spawn = (command, args, ...rest) => {
  const child = spawn(command, args, ...rest);
  event(`spawn ${path.basename(command)}`);
  return child;
};
fs.renameSync = (from, to) => {
  event(`rename ${path.basename(to)}`);
  renameSync(from, to);
};
fs.writeFileSync = (file, ...rest) => {
  if (!fullFolder || !String(file).startsWith(fullFolder)) return writeFileSync(file, ...rest);
  writeFileSync(file, '');
  throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
};
require('node:module').syncBuiltinESMExports();

globalThis.faultEvent = event;
event(`start ${path.basename(process.argv[1] ?? '')}`);
