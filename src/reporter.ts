import type { FullResult } from '@playwright/test/reporter';
import { messageOf } from './model/errors.js';
import { Recorder, type RecorderOptions, switchFromEnv } from './reporter/recorder.js';

export interface ReporterOptions extends RecorderOptions {
  /** Judge the run too, and fail it on a `failed` verdict. `LEAFPROOF_VERIFY` overrides it. */
  verify?: boolean;
}

/** Records a run as evidence. Add it to the config as `['leafproof/reporter']`. */
export default class LeafproofReporter extends Recorder {
  private readonly verifies: boolean;
  private summary?: { failed: boolean; text: string };

  constructor(options: ReporterOptions = {}) {
    super(options, async (...args) => (await import('./workspace/listing.js')).listLeaves(...args));
    this.verifies = !this.handoff && (switchFromEnv('LEAFPROOF_VERIFY') ?? options.verify ?? false);
  }

  override async onEnd(result: FullResult): Promise<{ status: 'failed' } | undefined> {
    try {
      await super.onEnd(result);
      if (this.recording?.unsaved) console.error(`leafproof: ${this.recording.unsaved}`);
      if (!this.verifies || !this.recording) return undefined;
      const { judgeInReporter } = await import('./commands/in-reporter.js');
      this.summary = await judgeInReporter(this.recording, this.run);
      return this.summary.failed ? { status: 'failed' } : undefined;
    } catch (error) {
      // Older versions of Playwright exit 0 when a reporter throws.
      console.error(`leafproof: ${messageOf(error)}`);
      return this.verifies ? { status: 'failed' } : undefined;
    }
  }

  /** Prints after every other reporter's summary. To stderr, as stdout may hold another reporter's JSON. */
  async onExit(): Promise<void> {
    const text = this.summary?.text;
    if (text) await new Promise((resolve) => process.stderr.write(`\n${text}`, resolve));
  }
}
