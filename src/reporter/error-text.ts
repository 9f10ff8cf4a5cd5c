import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestError } from '@playwright/test/reporter';
import { lazyRedact } from '../host/redactor.js';
import { shorten } from '../model/text.js';

const MAX_LENGTH = 2_000;
/** Only an action's call log tells an element that is hidden, disabled or covered from one that is missing. */
const NOT_READY = /attempting \w+ action/;
export const ELEMENT_NOT_READY = 'The element was found, but did not accept the action.';

export function errorText(error: TestError): string {
  return stripVTControlCharacters(error.message ?? error.value ?? '');
}

/** Playwright's complaint without its stack: a config's mistake is the user's, not a crash. */
export function withoutStack(output: string): string {
  const lines = stripVTControlCharacters(output).split('\n');
  const stack = lines.findIndex((line) => /^\s+at .*(:\d+:\d+\)?|\(<anonymous>\))( \{)?$/.test(line));
  return (stack < 0 ? lines : lines.slice(0, stack)).join('\n').trim();
}

/** Makes an error's text fit to keep: evidence is uploaded, and errors quote headers, URLs and typed values. */
export function errorTextCleaner(
  configDir: string,
  options: unknown[] = [],
  folder = configDir,
): (text: string) => string {
  const redact = lazyRedact({ folder, options });
  return (text) => {
    const withoutLog = text
      .replace(/(?<!\n)\n+Call log:\n[\s\S]*/i, (log) => (NOT_READY.test(log) ? `\n${ELEMENT_NOT_READY}` : ''))
      .replace(/\n +at .*(:\d+:\d+\)?|\(<anonymous>\))$/gm, '');
    const clean = redact(withoutLog)
      .replaceAll(`${configDir}${path.sep}`, '')
      .replace(/(?<=:\/\/)[^\s/@:]*:[^\s/@]+@/g, '[redacted]@')
      .trim();
    return shorten(clean, MAX_LENGTH);
  };
}
