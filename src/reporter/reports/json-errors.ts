import { type Check, checksAt } from '../../model/checks.js';
import type { Failure, Position } from '../../model/evidence.js';
import type { LeafIdentity } from '../../model/identity.js';
import type { SiteFinder } from '../../scope/hook-sites.js';
import { errorText } from '../error-text.js';
import { causeByMessage, causeByText, isRetryWithoutComparison } from '../failure-cause.js';
import type { JsonError, JsonTest } from './json-report.js';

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

/** Playwright dims the start of a matcher's heading. An imitation is plain text. */
const DIMMED_HEADING = '\u001b[2mexpect(';

/** The first error of a result, if it came out of a `test.step` of the body: the report has no steps of hooks. */
export function errorOfStep({ error, steps }: JsonTest['results'][number]): JsonError | undefined {
  return steps.find((step) => step.error?.message === error?.message && step.error?.stack === error?.stack)?.error;
}

/** What the source says about the places in a report. Paths are from the config's folder. */
export interface Sites extends SiteFinder {
  checks: Check[];
}

/** Where a scaffold was activated by deleting `.skip` or `.fixme`, the rest of its line moved left. */
function checkAt(at: Position, declaration: Position, checks: Check[]): (Check & { isAtName: boolean }) | undefined {
  const isMoved = at.file === declaration.file && at.line === declaration.line;
  const columns = (isMoved ? ['', '.skip', '.fixme'] : ['']).map(({ length }) => at.column + length);
  const [check] = columns.flatMap((column) => checksAt(checks, { ...at, column }));
  return check && { ...check, isAtName: check.line === at.line && columns.includes(check.column) };
}

/** Why a test failed, from where its error was raised: the report has no steps of assertions that would say. */
export function causeByPlace(
  text: string,
  { at, frames, ofStep }: { at?: Position; frames: Position[]; ofStep?: JsonError },
  leaf: LeafIdentity,
  sites: Sites,
): Failure['cause'] {
  const known = causeByText(text);
  if (known) return known;
  const declaration = { ...leaf, file: leaf.declaredIn ?? leaf.file };
  const site = at && checkAt(at, declaration, sites.checks);
  // A boxed step hides where its error was raised.
  if (!site && ofStep?.message?.includes(DIMMED_HEADING)) return causeByMessage(text);
  if (!at) return 'exception';
  const stack = [at, ...frames];
  const isInBody = ofStep !== undefined || stack.some((frame) => sites.isInBody(frame, declaration));
  if (stack.some((frame) => sites.isInHook(frame)) || (!isInBody && sites.mayHideHook(leaf.file))) return 'hook';
  if (site?.form === 'node-assert' && text.startsWith('AssertionError')) return 'node-assert';
  if (site?.form !== 'expect' || isRetryWithoutComparison(text)) return 'exception';
  // Elsewhere in the call, an argument may have thrown.
  return site.isAtName ? 'assertion' : causeByMessage(text);
}
