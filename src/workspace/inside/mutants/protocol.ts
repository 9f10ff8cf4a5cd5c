// What leafproof and the processes of a mutation run agree on. Two files reach every Node process, however it was
// started and without waiting for its event loop: the switch, which they read, and the log, which they add to.
import fs from 'node:fs';
import path from 'node:path';

/** Names the folder of the two files. */
export const FOLDER_VARIABLE = 'LEAFPROOF_MUTANTS';

/** In milliseconds. */
export interface Waits {
  expect: number;
  action: number;
  navigation: number;
  test: number;
}

export interface MutantSwitch {
  /** Counting starts again whenever this changes. */
  turn?: string;
  /** Set for the first run, which reports every mutant that it passes. */
  isLearning?: boolean;
  mutant?: string;
  /** Code that runs more often than this in one test is in an endless loop. */
  hitLimit?: number;
  waits?: Waits;
}

/** How often each mutant was executed, rounded down to a power of two. Two more keys stand for events. */
export type Hits = Partial<Record<'loaded' | 'endless' | (string & {}), number>>;

/** `tests` is Playwright's own processes, and `server` any other Node process. */
export type HitSide = 'browser' | 'tests' | 'server';

/** What a test took: its slowest step of each kind, and the whole. */
export interface TestEnd {
  ended: string;
  hasFailed: boolean;
  took: Waits;
}

/** `wrote` is a request that may have changed what a server holds. */
export type LogEntry = { began: string } | { wrote: true } | TestEnd | { hits: Hits; side: HitSide; test?: string };

export interface RunnableTest {
  id: string;
  file: string;
  titlePath: string[];
  isSetup: boolean;
  /** Equal for the tests that one worker can run in one go. */
  batch: string;
  /** Equal for the tests that must run together. */
  group: string;
}

/** Playwright's runner first sends its `RunnableTest`s, and then answers each request with a `RunnerReply`. */
export type RunnerRequest = { run: string[]; limitMs: number } | { restart: 'server' | 'tests' };

export interface RunnerReply {
  isComplete: boolean;
  isServerDown: boolean;
}

export interface MutantGlobals {
  $leafproofSwitch(): MutantSwitch;
  $leafproofHits(hits: Hits): unknown;
  /** Set in Playwright's own processes. */
  $leafproofTests?: { current?: string };
}

const SWITCH_BYTES = 512;

/** The switch and the log in `folder`, which is a process's own if it is left out. */
export class Channel {
  private readonly switchFile: number;
  private readonly logFile: number;
  private readonly buffer = Buffer.alloc(SWITCH_BYTES);
  private last: MutantSwitch = {};

  constructor(private readonly folder = process.env[FOLDER_VARIABLE] ?? '') {
    this.switchFile = fs.openSync(path.join(folder, 'switch'), fs.constants.O_RDWR | fs.constants.O_CREAT);
    this.logFile = fs.openSync(path.join(folder, 'log'), 'a');
  }

  set(state: MutantSwitch): void {
    const text = JSON.stringify({ ...state, turn: `${process.pid} ${performance.now()}` });
    fs.writeSync(this.switchFile, text.padEnd(SWITCH_BYTES), 0);
  }

  get(): MutantSwitch {
    try {
      fs.readSync(this.switchFile, this.buffer, 0, SWITCH_BYTES, 0);
      this.last = JSON.parse(this.buffer.toString());
    } catch {
      // It was read in the middle of a write.
    }
    return this.last;
  }

  log(entry: LogEntry): void {
    fs.writeSync(this.logFile, `${JSON.stringify(entry)}\n`);
  }

  /** Gives what was logged since the last call. */
  take(): LogEntry[] {
    const file = path.join(this.folder, 'log');
    const lines = fs.readFileSync(file, 'utf8').split('\n').slice(0, -1);
    fs.truncateSync(file);
    return lines.map((line) => JSON.parse(line));
  }

  close(): void {
    fs.closeSync(this.switchFile);
    fs.closeSync(this.logFile);
  }
}
