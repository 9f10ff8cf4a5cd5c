import type { Failure, Position } from '../../model/evidence.js';
import type { LeafIdentity } from '../../model/identity.js';
import type { SiteFinder } from '../../scope/assertion-sites.js';
import { causeByMessage, causeByText, errorText, isRetryWithoutComparison } from '../failure-cause.js';
import type { JsonError } from './json-schema.js';

const SNIPPET_LINE = /^(>? +\d+ \|| +\|( |$)| +at .*:\d+(:\d+\)?)?$).*\n?/gm;
const FRAME = /^ +at (?=.+:\d+:\d+\)?$)(?:async )?(?:.*? \()?(?:file:\/\/)?(.+):(\d+):(\d+)\)?$/gm;

/** The report appends a source snippet and the stack to each message. */
export function bareText(error: JsonError): string {
  return errorText(error).replace(SNIPPET_LINE, '');
}

export function framesOf(error: JsonError): Position[] {
  const [own = ''] = errorText(error).split('\n[cause]: ');
  return [...own.matchAll(FRAME)].map(([, file = '', line, column]) => ({
    file,
    line: Number(line),
    column: Number(column),
  }));
}

/** Why a test failed, from where its error was raised: the report has no steps that would say. */
export function causeByPlace(
  text: string,
  { at, frames }: { at?: Position; frames: Position[] },
  leaf: LeafIdentity,
  sites: SiteFinder,
): Failure['cause'] {
  const known = causeByText(text);
  if (known || !at) return known ?? 'exception';
  const stack = [at, ...frames];
  const testFiles = [leaf.file, leaf.declaredIn ?? leaf.file];
  const mayBeImportedHook =
    !stack.some(({ file }) => testFiles.includes(file)) && testFiles.some((file) => sites.hasImportedHook(file));
  if (mayBeImportedHook || stack.some((frame) => sites.isInHook(frame))) return 'hook';
  const site = sites.assertionAt(at);
  if (site === 'expect') return isRetryWithoutComparison(text) ? 'exception' : 'assertion';
  if (site === 'matcher-like') return causeByMessage(text);
  return site === 'node-assert' && text.startsWith('AssertionError') ? 'node-assert' : 'exception';
}
