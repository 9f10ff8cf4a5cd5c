import fs from 'node:fs';
import path from 'node:path';
import { styleText } from 'node:util';
import { inertLine } from '../model/text.js';

/** What a renderer needs from the outside world. */
export interface Screen {
  color: boolean;
  /** The text of a file, named relative to the project root, if it can be read. */
  readSource(file: string): string | undefined;
  /** Hides secrets in a line of source. */
  redact?: (text: string) => string;
}

export function plainScreen(projectRoot: string, redact?: Screen['redact']): Screen {
  return { color: false, redact, readSource: (file) => readSource(path.resolve(projectRoot, file)) };
}

export function screenFor(stream: NodeJS.WriteStream, projectRoot: string, redact?: Screen['redact']): Screen {
  return { ...plainScreen(projectRoot, redact), color: wantsColor(stream) };
}

/** Whether the stream understands escape codes. */
function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  if (FORCE_COLOR !== undefined) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return !NO_COLOR && isTerminal(stream);
}

function readSource(file: string): string | undefined {
  try {
    return new TextDecoder().decode(fs.readFileSync(file));
  } catch {
    // A finding may be about a file that has been deleted; it is then shown without a code frame.
    return undefined;
  }
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export function paint(screen: Screen, style: Style, text: string): string {
  // The screen has decided on colour already, and its stream may not be stdout.
  return screen.color ? styleText(style, text, { validateStream: false }) : text;
}

export interface Progress {
  update(text: string): void;
  /** Erases the line. Call it before anything else is printed. */
  clear(): void;
}

const QUIET_MS = 500;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[2K';

const LOG_EVERY_MS = 10_000;

/** For work that takes minutes: where no line can be rewritten, as in a CI log, a line is added now and then. */
export function logProgressOn(stream: NodeJS.WriteStream): Progress['update'] | undefined {
  if (isTerminal(stream)) return undefined;
  let nextLine = performance.now() + LOG_EVERY_MS;
  return (text) => {
    if (performance.now() < nextLine) return;
    nextLine = performance.now() + LOG_EVERY_MS;
    stream.write(`${inertLine(text)}\n`);
  };
}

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
