import type { FullConfig, Reporter, Suite, TestError } from '@playwright/test/reporter';
import { writeAtomically } from '../host/atomic-write.js';
import type { ListedLeaf, Listing } from '../model/evidence.js';
import { leafKey } from '../model/leaf.js';
import { rulesOf, userConfigOf } from './config-rules.js';
import { errorText } from './error-text.js';
import { suiteTests } from './suite-tests.js';

/** Runs inside `playwright test --list`, and writes what workspace/listing.ts reads. */
export default class ListingReporter implements Reporter {
  private readonly errors: string[] = [];
  private begun?: { config: FullConfig; suite: Suite };

  constructor(private readonly options: { configDir: string }) {}

  onBegin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
  }

  onError(error: TestError): void {
    this.errors.push(errorText(error));
  }

  async onEnd(): Promise<void> {
    const file = process.env.LEAFPROOF_LISTING_FILE;
    if (!this.begun || !file) return;
    const { config, suite } = this.begun;
    const { configDir } = this.options;
    const leaves = new Map<string, ListedLeaf>();
    for (const { test, identity, project } of suiteTests(config, suite, configDir)) {
      const key = leafKey(identity);
      if (!leaves.has(key)) leaves.set(key, { ...identity, projects: [], tags: test.tags });
      if (test.repeatEachIndex === 0) leaves.get(key)?.projects.push(project);
    }
    const rules = rulesOf(config, await userConfigOf(config), configDir);
    const listing: Listing = { rules, leaves: [...leaves.values()], errors: this.errors };
    writeAtomically(file, JSON.stringify(listing));
    // Any output makes the waiting process look for the file.
    process.stderr.write('\n');
  }
}
