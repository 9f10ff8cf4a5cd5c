// Takes the tutorial's steps in a temporary folder, where leafproof is linked in as if installed.
// It fails if a command's exit code or output is not what the tutorial says.
// An argument names a heading to stop at.
import assert from 'node:assert';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const playwrightModules = process.env.LEAFPROOF_TEST_PLAYWRIGHT ?? path.join(checkout, 'node_modules');
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-demo-'));
const env = {
  ...(process.stdout.isTTY && !process.env.NO_COLOR && { FORCE_COLOR: '1' }),
  ...process.env,
  // The mistakes are on purpose, so they must not annotate a job.
  GITHUB_ACTIONS: undefined,
  // The user's own git settings may sign commits or run hooks.
  GIT_CONFIG_GLOBAL: path.join(project, 'node_modules/gitconfig'),
};
let lastOutput = '';

function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(project, file)), { recursive: true });
  fs.writeFileSync(path.join(project, file), text);
}

/** The first line is a comment that names the file. */
const create = ([comment, ...lines]) => write(comment.split(' ')[1], `${lines.join('\n')}\n`);

function run(line) {
  const [command, expected = '0'] = line.split(' # exits ');
  const [program, ...args] = command.replace(/^npx /, '').split(' ');
  const isLeafproof = program === 'leafproof';
  const [file, words] = isLeafproof
    ? [process.execPath, [path.join(checkout, 'dist/cli.js'), ...args]]
    : [program, args];
  console.log(`$ ${command}`);
  const { status, stdout, stderr, error } = spawnSync(file, words, { cwd: project, env, encoding: 'utf8' });
  assert.ifError(error);
  if (isLeafproof) console.log(`${stdout}(${program} exited ${status})\n`);
  assert.equal(status, Number(expected), `${command} exited ${status}\n${stderr}`);
  lastOutput = stripVTControlCharacters(stdout);
}

/** What to do with the lines of a code block, by its language. */
const steps = {
  ts: create,
  gitignore: create,
  sh: (lines) => lines.forEach(run),
  diff([name, before, after]) {
    const file = name.slice('--- '.length);
    console.log(`Edit ${file}\n${before}\n${after}\n`);
    write(file, fs.readFileSync(path.join(project, file), 'utf8').replace(before.slice(1), after.slice(1)));
  },
  text(lines) {
    for (const line of lines) assert(lastOutput.includes(line), `The output lacks the tutorial's line: ${line}`);
  },
};

try {
  write('node_modules/gitconfig', '[user]\nname = demo\nemail = demo@example.com\n');
  fs.symlinkSync(checkout, path.join(project, 'node_modules/leafproof'), 'junction');
  fs.symlinkSync(
    path.join(playwrightModules, '@playwright'),
    path.join(project, 'node_modules/@playwright'),
    'junction',
  );

  const tutorial = fs.readFileSync(path.join(checkout, 'docs/getting-started/tutorial.md'), 'utf8');
  for (const [heading, language, block] of tutorial.matchAll(/^## [^\r\n]+|^```(\w+)(.*?)```/gms)) {
    if (heading === `## ${process.argv[2]}`) break;
    if (language) steps[language](block.trim().split(/\r?\n/));
    else console.log(`\n${heading}\n`);
  }
} finally {
  fs.rmSync(project, { recursive: true, force: true });
}
