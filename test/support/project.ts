import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { runMain } from './in-process.js';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const leafproofCli = path.join(checkout, 'dist/cli.js');
const playwrightModules = process.env.LEAFPROOF_TEST_PLAYWRIGHT ?? path.join(checkout, 'node_modules');
const { version } = JSON.parse(fs.readFileSync(path.join(playwrightModules, 'playwright/package.json'), 'utf8'));
const isAtLeast = (oldest: string) => version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
/** Whether Playwright has the project option `default: false`. */
export const hasOptionalProjects = isAtLeast('1.64');
/** Whether a failed `toBe` shows a promise as one, not as `{}`. */
export const namesPromises = isAtLeast('1.57');
/** Whether Playwright always gives the source's positions for ES modules, not those of its compiled code. */
export const locatesEsm = isAtLeast('1.58');
/** Whether a tsconfig can extend a package by its name alone, and the first of a path's targets wins. */
export const followsTypeScript = isAtLeast('1.66');
export const hasLastFailedFile = isAtLeast('1.62');

export const IMPORT = "import { test, expect } from '@playwright/test';\n";

/** A config file's text, from the text of its fields. */
export const config = (fields = '') => `export default { testDir: './tests', ${fields} };\n`;

// The machine's own CI, colour and git settings would change what the programs under test do.
const baseEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(CI$|GITHUB_|GIT_|VITEST|NO_COLOR|FORCE_COLOR)/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** A temporary folder with leafproof and Playwright linked in as if installed. It is removed after the test. */
export class Project {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-test-')));

  constructor(files: Record<string, string> = {}, finished = onTestFinished) {
    finished(() => fs.rmSync(this.root, { recursive: true, force: true }));
    fs.mkdirSync(this.path('node_modules/@playwright'), { recursive: true });
    fs.symlinkSync(checkout, this.path('node_modules/leafproof'));
    for (const name of ['@playwright/test', 'playwright', 'playwright-core'])
      fs.symlinkSync(path.join(playwrightModules, name), this.path(`node_modules/${name}`));
    this.write(files);
  }

  /** A copy of a project under fixtures/projects. */
  static fromFixture(name: string, finished = onTestFinished) {
    const project = new Project({}, finished);
    fs.cpSync(path.join(checkout, 'fixtures/projects', name), project.root, { recursive: true });
    return project;
  }

  path(file: string) {
    return path.join(this.root, file);
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  write(files: Record<string, string>) {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), text);
    }
  }

  remove(file: string) {
    fs.rmSync(this.path(file), { recursive: true });
  }

  /** Starts a program in the project; `done` gives its exit code and output. */
  start(command: string, args: string[], env = {}, stdin = '') {
    const child = spawn(command, args, { cwd: this.root, env: { ...baseEnv, ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {}).end(stdin);
    const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    });
    return { child, done };
  }

  node(args: string[], env = {}) {
    return this.start(process.execPath, args, env).done;
  }

  async git(...args: string[]) {
    const { code, stdout, stderr } = await this.start('git', args).done;
    if (code !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout.trim();
  }

  /** Commits everything, making the repository first if need be, and gives the commit's id. */
  async commit(message = 'change') {
    if (!fs.existsSync(this.path('.git'))) {
      await this.git('init', '-q', '-b', 'main');
      fs.appendFileSync(this.path('.gitignore'), 'node_modules\ntest-results\n');
    }
    await this.git('add', '-A');
    await this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  playwright(args: string[] = [], env = {}) {
    return this.node([this.path('node_modules/@playwright/test/cli.js'), 'test', ...args], env);
  }

  /** Runs Playwright with the reporter attached, in a way that every supported version has. */
  record(args: string[] = [], env = {}) {
    return this.playwright(args, { PW_TEST_REPORTER: path.join(checkout, 'dist/reporter.cjs'), ...env });
  }

  cli(args: string[], env = {}) {
    return this.node([leafproofCli, ...args], env);
  }

  /**
   * Runs a leafproof command with `--format json`, and gives the parsed object with the exit code added.
   * Without `env`, commands run in this process, one at a time. Give `{}`, or use `cli`, for the built program.
   */
  async json([command, ...args]: string[], env?: object) {
    const words = [command, '--format', 'json', ...args];
    const { code, stdout, stderr } = await (env ? this.cli(words, env) : runMain(words, this.root, baseEnv));
    if (!stdout) throw new Error(`leafproof ${command} exited ${code} with no JSON:\n${stderr}`);
    return { code, ...JSON.parse(stdout) };
  }
}

/** A verdict's findings as sorted `kind file` rows, so that a stray finding fails a test. */
export const rows = (verdict) => verdict.findings.map(({ kind, file }) => `${kind} ${file}`).sort();
