import fs from 'node:fs';
import type { Reporter } from '@playwright/test/reporter';
import { readOrders } from './protocol.js';

/** For each stream, the labels of the servers whose output the user's config ignores. */
export type MutedServers = Record<'stdout' | 'stderr', string[]>;

/** Passes on what tests and servers print. Playwright's own summary would call each expected failure a pass. */
export default class OutputReporter implements Reporter {
  private readonly orders = readOrders();

  constructor(private readonly muted: MutedServers) {}

  printsToStdio(): boolean {
    return true;
  }

  onStdOut(chunk: string | Buffer): void {
    this.pass('stdout', chunk);
  }

  onStdErr(chunk: string | Buffer): void {
    this.pass('stderr', chunk);
  }

  private pass(stream: keyof MutedServers, chunk: string | Buffer): void {
    if (!fs.existsSync(this.orders.loadLog)) fs.appendFileSync(this.orders.startLog, chunk);
    if (!this.muted[stream].some((label) => chunk.includes(label))) process[stream].write(chunk);
  }
}
