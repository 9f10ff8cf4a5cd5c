import fs from 'node:fs';
import type { FullConfig, FullResult, Suite, TestError } from '@playwright/test/reporter';
import type { Run } from '../../model/evidence.js';
import { userConfigOf } from '../config-rules.js';
import { resultsOf } from '../executions.js';

export type MergedResults = Pick<Run, 'status' | 'startedAt' | 'executions' | 'errors'>;

const NOT_RECORDED =
  'leafproof: merge-reports records no evidence. To judge blob reports, run: leafproof verify --evidence <their folder>';

/** The reporter's part under merge-reports. It hands results to `verify`, and never writes to the evidence folder. */
export class MergeRecording {
  readonly errors: TestError[] = [];
  private begun?: { config: FullConfig; suite: Suite };

  constructor(
    private readonly configDir: string,
    private readonly handoff: string | undefined,
  ) {}

  begin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
  }

  async end({ status, startTime }: FullResult): Promise<void> {
    if (!this.handoff) return console.error(NOT_RECORDED);
    if (!this.begun) return;
    const { config, suite } = this.begun;
    // A blob holds no `use`, but its errors may quote the secrets in it.
    const user = await userConfigOf(config);
    const settings = [user, ...(user.projects ?? [])].flatMap((each) => [Object(each).use, Object(each).webServer]);
    const results: MergedResults = {
      status,
      startedAt: startTime.toISOString(),
      ...resultsOf(config, suite, this.errors, this.configDir, settings),
    };
    fs.writeFileSync(this.handoff, JSON.stringify(results));
  }
}
