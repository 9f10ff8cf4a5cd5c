import { current } from './current.js';
import { checkSize, LIMITS, LimitExceeded, TooLarge } from './limits.js';

export type Allowance = Pick<typeof LIMITS, 'steps' | 'megabytes' | 'processorSeconds' | 'regexMilliseconds'>;

const SHORT_TEXT = 1000;
const STEPS_BETWEEN_CLOCK_READS = 1000;

export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/**
 * The work that one load may still do. Steps and memory are counted, not measured, so that every machine gives the same
 * reading. Processor time is a backstop for steps that cost far more than they count.
 */
export class Budget {
  private steps = 0;
  private bytes = 0;
  private longText = 0;
  private nextClockRead = STEPS_BETWEEN_CLOCK_READS;
  private deadline?: number;

  constructor(readonly allowance: Allowance = LIMITS) {
    current.newBytes = 0;
  }

  spend(steps: number): void {
    const { allowance } = this;
    this.steps += steps;
    this.bytes += current.newBytes;
    current.newBytes = 0;
    if (this.steps > allowance.steps) throw new LimitExceeded(`loading it takes more than ${allowance.steps} steps`);
    if (this.bytes > allowance.megabytes * 1e6)
      throw new LimitExceeded(`loading it makes more than ${allowance.megabytes} MB of values`);
    if (this.steps >= this.nextClockRead) this.checkClock();
  }

  checkClock(): void {
    const now = processorSeconds();
    this.deadline ??= now + this.allowance.processorSeconds;
    if (now > this.deadline)
      throw new LimitExceeded(`loading it takes more than ${this.allowance.processorSeconds} s of processor time`);
    this.nextClockRead = this.steps + STEPS_BETWEEN_CLOCK_READS;
  }

  /** Call for each new string. Long ones have their own account, so that building a payload cannot end the load. */
  spendOnText(length: number): void {
    checkSize(length, 'stringLength');
    if (length <= SHORT_TEXT) this.bytes += 2 * length;
    else if (this.longText + length <= LIMITS.longTextLength) this.longText += length;
    else throw new TooLarge(`long strings of more than ${LIMITS.longTextLength} characters in all`);
  }
}
