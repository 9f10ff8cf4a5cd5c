import type { Check } from '../../model/checks.js';

export interface Assertion {
  /** What is checked, with variables and parameters replaced by what they stand for. */
  subject: string;
  /** The subject as a reader knows it best. */
  label: string;
  /** Such as `toBe`, or `assert.equal`. */
  matcher: string;
  negated: boolean;
  /** Spelled out like `subject`. */
  expected: string;
  /** `expected`, with `?` for each part that only a run determines. */
  constants: string;
  /** It expects a pattern or an asymmetric matcher. */
  isLoose: boolean;
  isConditional: boolean;
  /** It is in a loop or callback that may run no time at all. */
  mayNotRun: boolean;
  /** The conditions that it runs under. */
  guard: string;
  /** The test may have returned before it. */
  followsReturn: boolean;
  /** Its subject is a literal, so it says nothing about the product. */
  isTrivial: boolean;
  /** It returns a promise, so it fails the test only where that is awaited. */
  isAsync: boolean;
  /** What it says of each field or item, if it expects an object or a list. */
  parts: Pick<Assertion, 'subject' | 'matcher' | 'expected'>[];
  /** The source of its matcher, if that is the project's own. */
  definition?: string;
  /** As the source has them, whatever the formatting. */
  written: { subject: string; expected: string };
}

/** A way for a test to end unproven that is not part of its declaration. */
export interface Skip {
  /** `skip`, `fixme`, `fail`, `step.skip`, `return`, or `overrule` for a write to its own status or errors. */
  word: string;
  /** It applies when all of these hold. */
  when: string[];
}

/** A file by its syntax alone. */
export interface Outline {
  strings: Set<string>;
  /** Registrations that are no listed leaf, with the skips of their file, their describes and their own. */
  tests: { title: string; line: number; levels: string[][] }[];
  /** Those outside the listed leaves, with the named function that holds each. */
  assertions: { matcher: string; helper: string }[];
}

/** What the source says that a test does. */
export interface BodyFacts {
  /** One for each time it would run, as far as the source tells. Those that cannot fail the test are left out. */
  assertions: Assertion[];
  /** Those that are written but cannot fail the test. */
  muted: Assertion[];
  /** Those of its hooks and fixtures. */
  assertionsAround: Assertion[];
  /** Its explicit waits and guarded throws, with its hooks'. The matcher is the method's name, or `throw`. */
  waits: Assertion[];
  /** As the index lists them, but with absolute paths. They take a second pass, which is made on first use. */
  readonly checks: Check[];
  /** If not, none of `checks` has a flaw. */
  mayBeFlawed: boolean;
  /** The functions that gave it data, by name, each with its file's name and a hash of its code. */
  sources: Map<string, { file: string; code: string }>;
  /** Its calls into code that is not the project's, such as `page.goto("/")`. */
  steps: string[];
  stepsAround: string[];
  skips: Skip[];
  /** Of the body, the helpers it reaches and the values it uses. Formatting, comments, titles and skips do not count. */
  fingerprint: string;
  /** Likewise, of the test's own function alone, and of the other functions that it reaches. */
  fingerprintOfBody: string;
  fingerprintOfHelpers: string;
  /** Likewise, of its hooks and fixtures. */
  fingerprintAround: string;
  /** Part of it could not be read, so it may assert more than is listed. */
  isPartial: boolean;
}

export const isWait = ({ matcher }: Assertion): boolean => matcher === 'throw' || matcher.startsWith('waitFor');
