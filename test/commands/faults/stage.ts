import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { vi } from 'vitest';
import { readProc, stateOfProcess } from '../../../src/host/process/state.js';
import { checkout, leafproofCli, Project } from '../../support/project.js';

export interface Fault {
  signal?: NodeJS.Signals;
  group?: boolean;
  /** The number or the name of the event at which the signal is sent. */
  at?: number | string;
  /** Which event of that name. Default: the first. */
  nth?: number;
  /** Writes under this path fail as on a full disk. */
  fullFolder?: string;
}

export const hasProc = process.platform === 'linux';
export const soon = <T>(check: () => T) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** For automate and dispatch, which hand on only the variables that they are told to. */
export const PASS_PROBE = ['--env-pass=NODE_OPTIONS', '--env-pass=FAULT'];

export const customAgent = (script: string, argument: string) => [
  '--agent=custom',
  `--agent-cmd=${process.execPath}`,
  `--agent-arg=${path.join(checkout, 'test/support', script)}`,
  `--agent-arg=${argument}`,
];

/** Runs leafproof in a project with a temp folder of its own, by which all that it starts can be found. */
export class Stage {
  readonly outside: Project;
  readonly env: { TMPDIR: string };

  constructor(
    readonly project: Project,
    finished,
  ) {
    this.outside = new Project({ 'tmp/.keep': '' }, finished);
    this.env = { TMPDIR: this.outside.path('tmp') };
    finished(() => {
      for (const { pid } of this.processes()) process.kill(pid, 'SIGKILL');
    });
  }

  /** The variables that load probe.cjs. */
  probe(fault: Fault, log = this.outside.path(randomUUID())) {
    const NODE_OPTIONS = `--require ${JSON.stringify(path.join(checkout, 'test/commands/faults/probe.cjs'))}`;
    return { ...this.env, NODE_OPTIONS, FAULT: JSON.stringify({ ...fault, log }) };
  }

  /** Ends when leafproof does, whatever it leaves running. `status` is the exit code as a shell gives it. */
  async run(args: string[], fault: Fault = {}, env = {}) {
    const log = this.outside.path(randomUUID());
    // setsid makes it the leader of a group that holds nothing else.
    const { child, done } = this.project.start('setsid', [process.execPath, leafproofCli, ...args], {
      ...this.probe(fault, log),
      ...env,
    });
    const [code, signal] = await once(child, 'exit');
    const events = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trimEnd().split('\n') : []);
    const status = code ?? 128 + os.constants.signals[signal];
    return { status, events, output: done };
  }

  processes() {
    return fs
      .readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid && readProc(pid, 'environ').includes(`TMPDIR=${this.env.TMPDIR}\0`))
      .filter((pid) => stateOfProcess(pid)?.isZombie === false)
      .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ').slice(0, 200) }));
  }

  /** Workspaces and locks. */
  temporaries() {
    return fs.readdirSync(this.env.TMPDIR).filter((name) => name.startsWith('leafproof'));
  }

  files(folder = '') {
    return fs.readdirSync(this.project.path(folder), { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      return entry.isDirectory() ? this.files(file) : entry.isFile() ? [file] : [];
    });
  }

  /** What a kill leaves in the project and in git. */
  leftovers() {
    return this.files().filter((file) => /\.(part|lock)$|^\.git\/(worktrees|refs\/leafproof)\//.test(file));
  }

  /** The hash of each file that is the user's, with git's index, HEAD and refs. */
  userState(outputs = /^$/) {
    const others = /^(node_modules|test-results|leafproof-report|\.git\/(objects|logs|leafproof))\/|\.part$/;
    const files = this.files().filter((file) => !others.test(file) && !outputs.test(file));
    return Object.fromEntries(files.map((file) => [file, hash('sha1', fs.readFileSync(this.project.path(file)))]));
  }
}
