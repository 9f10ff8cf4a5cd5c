import { inertLine } from '../model/text/inert.js';
import { isTerminal } from './screen.js';

export interface Progress {
  update(text: string): void;
  /** Erases the line. Call it before anything else is printed. */
  clear(): void;
}

const QUIET_MS = 500;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[2K';

/** One rewritten line on a terminal. It reads the clock instead of setting timers, which a synchronous loop starves. */
export function progressOn(stream: NodeJS.WriteStream): Progress {
  const enabled = isTerminal(stream);
  let nextDraw = performance.now() + QUIET_MS;
  let drawn = false;
  return {
    update(text: string): void {
      if (!enabled || performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      drawn = true;
      // A line that wraps cannot be erased.
      stream.write(ERASE_LINE + inertLine(text).slice(0, (stream.columns || 80) - 1));
    },
    clear(): void {
      if (drawn) stream.write(ERASE_LINE);
      drawn = false;
    },
  };
}
