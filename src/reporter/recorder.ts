import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from '@playwright/test/reporter';
import type { Run } from '../model/evidence.js';
import { parsePlaywrightArgs } from './playwright-args.js';
import { type ListLeaves, Recording } from './recording.js';
import { MergeRecording } from './reports/merge-recording.js';

export interface RecorderOptions {
  /** Where evidence goes, from the config's folder. `LEAFPROOF_OUTPUT_DIR` overrides it. Default: `leafproof-report`. */
  outputDir?: string;
  /** Also record Playwright's unfiltered listing. `LEAFPROOF_ALLOW_DYNAMIC` overrides it. */
  allowDynamic?: boolean;
  /** The lane that this run belongs to. `LEAFPROOF_LANE` overrides it. */
  lane?: string;
}

/** What Playwright adds to every reporter's options. */
interface AddedOptions {
  configDir?: string;
  _mode?: string;
}

/** Shared through the process, since two attachments may load different builds of this file. */
const RECORDING = Symbol.for('leafproof.recording');

export function switchFromEnv(name: string): boolean | undefined {
  const value = process.env[name];
  return value ? !/^(0|false|no|off)$/i.test(value) : undefined;
}

export class Recorder implements Reporter {
  protected readonly recording?: Recording;
  /** Set by `leafproof run`, which wants its own copy of the evidence and judges it itself. */
  protected readonly handoff = process.env.LEAFPROOF_HANDOFF;
  protected run?: Run;
  private readonly merge?: MergeRecording;

  constructor(options: RecorderOptions, listLeaves: ListLeaves) {
    const { configDir = process.cwd(), _mode: mode = 'test' } = options as AddedOptions;
    if (mode === 'merge') this.merge = new MergeRecording(configDir, this.handoff);
    const [command, ...words] = process.argv.slice(2);
    const args = parsePlaywrightArgs(words);
    // An editor or the UI chooses tests by other means than the command line, so its selection cannot be known.
    const interactive = command !== 'test' || [...args.options.keys()].some((name) => name.startsWith('--ui'));
    if (mode !== 'test' || interactive || process.env.PWTEST_WATCH || RECORDING in globalThis) return;
    Object.assign(globalThis, { [RECORDING]: true });
    const allowDynamic = switchFromEnv('LEAFPROOF_ALLOW_DYNAMIC') ?? options.allowDynamic;
    this.recording = new Recording({
      listLeaves,
      configDir,
      args,
      outputDir: options.outputDir,
      allowDynamic,
      lane: process.env.LEAFPROOF_LANE || options.lane || undefined,
      handoff: this.handoff,
    });
    // A Playwright run that a test starts must not report in this run's place.
    if (this.handoff) for (const name of ['LEAFPROOF_HANDOFF', 'PW_TEST_REPORTER']) delete process.env[name];
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    (this.recording ?? this.merge)?.begin(config, suite);
  }

  onTestEnd(test: TestCase, { status }: TestResult): void {
    if (status !== test.expectedStatus && status !== 'skipped') this.recording?.noteFailure();
  }

  onError(error: TestError): void {
    (this.recording ?? this.merge)?.errors.push(error);
  }

  async onEnd(result: FullResult): Promise<{ status: 'failed' } | undefined> {
    await this.merge?.end(result);
    this.run = await this.recording?.end(result.status);
    return undefined;
  }
}
