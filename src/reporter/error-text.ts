import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestError } from '@playwright/test/reporter';

const MAX_LENGTH = 2_000;
const SHORTEST_SECRET = 6;
const SECRET_NAME =
  /secret|token|passw|passphrase|credential|api[-_]?key|private|(^|[-_])(key|pass|pwd|pat|dsn)$|auth(?!or)|authorization|cookie/i;
const SECRET_OPTIONS = new Set(['extraHTTPHeaders', 'headers']);

export function errorText(error: TestError): string {
  return stripVTControlCharacters(error.message ?? error.value ?? '');
}

/** Playwright's complaint without its stack: a config's mistake is the user's, not a crash. */
export function withoutStack(output: string): string {
  const lines = stripVTControlCharacters(output).split('\n');
  const stack = lines.findIndex((line) => /^\s+at .*(:\d+:\d+\)?|\(<anonymous>\))( \{)?$/.test(line));
  return (stack < 0 ? lines : lines.slice(0, stack)).join('\n').trim();
}

function secretValues(value: unknown, secret: boolean, depth: number): string[] {
  if (typeof value === 'string') return secret && value.length >= SHORTEST_SECRET ? [value] : [];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    const isContentHeader = /^(accept|content-type)/i.test(name);
    const isSecret =
      (secret || SECRET_OPTIONS.has(name) || (name !== 'PWD' && SECRET_NAME.test(name))) && !isContentHeader;
    return secretValues(inner, isSecret, depth - 1);
  });
}

/** Makes an error's text fit to keep: evidence is uploaded, and errors quote headers, URLs and typed values. */
export function errorTextCleaner(configDir: string, settings: unknown[] = []): (text: string) => string {
  let secrets: string[] | undefined;
  return (text) => {
    secrets ??= [process.env, ...settings]
      .flatMap((values) => secretValues(values, false, 5))
      .flatMap((secret) => [secret, secret.replace(/^(Bearer|Basic) (?=.{6})/, '')])
      .flatMap((secret) => [secret, secret.replace(/["\\]/g, '\\$&'), encodeURIComponent(secret)])
      .sort((a, b) => b.length - a.length);
    const withoutLog = text
      .replaceAll(`${configDir}${path.sep}`, '')
      .replace(/(?<!\n)\n+Call log:\n[\s\S]*/i, '')
      .replace(/\n +at .*(:\d+:\d+\)?|\(<anonymous>\))$/gm, '')
      .replace(/(?<=:\/\/)[^\s/@:]*:[^\s/@]+@/g, '[redacted]@');
    const clean = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), withoutLog).trim();
    return clean.length > MAX_LENGTH ? `${clean.slice(0, MAX_LENGTH)}…` : clean;
  };
}
