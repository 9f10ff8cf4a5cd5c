import fs from 'node:fs';
import path from 'node:path';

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
export function isTerminal(stream: NodeJS.WriteStream): boolean {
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
