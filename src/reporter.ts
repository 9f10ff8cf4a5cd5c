import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from '@playwright/test/reporter';
import { messageOf } from './model/errors.js';
import { parsePlaywrightArgs } from './reporter/playwright-args.js';
import { Recording } from './reporter/recording.js';
import { MergeRecording } from './reporter/reports/merge-recording.js';

export interface ReporterOptions {
  /** Where evidence goes, from the config's folder. `LEAFPROOF_OUTPUT_DIR` overrides it. Default: `leafproof-report`. */
  outputDir?: string;
  /** Also record Playwright's unfiltered listing. `LEAFPROOF_ALLOW_DYNAMIC` overrides it. */
  allowDynamic?: boolean;
  /** The lane that this run belongs to. `LEAFPROOF_LANE` overrides it. */
  lane?: string;
  /** Judge the run too, and fail it on a `failed` verdict. `LEAFPROOF_VERIFY` overrides it. */
  verify?: boolean;
}

/** What Playwright adds to every reporter's options. */
interface AddedOptions {
  configDir?: string;
  _mode?: string;
}

/** Shared through the process, since two attachments may load different builds of this file. */
const RECORDING = Symbol.for('leafproof.recording');

function switchFromEnv(name: string): boolean | undefined {
  const value = process.env[name];
  return value ? !/^(0|false|no|off)$/i.test(value) : undefined;
}

/** Records a run as evidence. Add it to the config as `['leafproof/reporter']`. */
export default class LeafproofReporter implements Reporter {
  private readonly recording?: Recording;
  private readonly merge?: MergeRecording;
  private readonly verifies: boolean;
  private summary?: { failed: boolean; text: string };

  constructor(options: ReporterOptions = {}) {
    // Set by `leafproof run`, which wants its own copy of the evidence and judges it itself.
    const handoff = process.env.LEAFPROOF_HANDOFF;
    this.verifies = !handoff && (switchFromEnv('LEAFPROOF_VERIFY') ?? options.verify ?? false);
    const { configDir = process.cwd(), _mode: mode = 'test' } = options as AddedOptions;
    if (mode === 'merge') this.merge = new MergeRecording(configDir, handoff);
    const [command, ...words] = process.argv.slice(2);
    const args = parsePlaywrightArgs(words);
    // An editor or the UI chooses tests by other means than the command line, so its selection cannot be known.
    const interactive = command !== 'test' || [...args.options.keys()].some((name) => name.startsWith('--ui'));
    if (mode !== 'test' || interactive || process.env.PWTEST_WATCH || RECORDING in globalThis) return;
    Object.assign(globalThis, { [RECORDING]: true });
    const allowDynamic = switchFromEnv('LEAFPROOF_ALLOW_DYNAMIC') ?? options.allowDynamic;
    this.recording = new Recording({
      listLeaves: async (...given) => (await import('./workspace/listing.js')).listLeaves(...given),
      configDir,
      args,
      outputDir: options.outputDir,
      allowDynamic,
      lane: process.env.LEAFPROOF_LANE || options.lane || undefined,
      handoff,
    });
    if (this.verifies) process.on('exit', (code) => this.guardExit(code));
    // A Playwright run that a test starts must not report in this run's place.
    if (handoff) for (const name of ['LEAFPROOF_HANDOFF', 'PW_TEST_REPORTER']) delete process.env[name];
  }

  /** A spec, a teardown or another reporter may call `process.exit(0)`. */
  private guardExit(code: number): void {
    if (code !== 0 || this.summary?.failed === false) return;
    if (!this.summary)
      console.error('leafproof: the process exited before the run was judged. Look for a process.exit().');
    process.exitCode = 1;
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
    try {
      await this.merge?.end(result);
      const run = await this.recording?.end(result.status);
      if (this.recording?.unsaved) console.error(`leafproof: ${this.recording.unsaved}`);
      if (!this.verifies || !this.recording) return undefined;
      const { judgeInReporter } = await import('./commands/in-reporter.js');
      this.summary = await judgeInReporter(this.recording, run);
      return this.summary.failed ? { status: 'failed' } : undefined;
    } catch (error) {
      // Older versions of Playwright exit 0 when a reporter throws.
      console.error(`leafproof: ${messageOf(error)}`);
      return this.verifies ? { status: 'failed' } : undefined;
    }
  }

  /** Prints after every other reporter's summary. To stderr, as stdout may hold another reporter's JSON. */
  async onExit(): Promise<void> {
    await this.recording?.close();
    const text = this.summary?.text;
    if (text) await new Promise((resolve) => process.stderr.write(`\n${text}`, resolve));
  }
}
