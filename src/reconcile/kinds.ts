import type { Finding, FindingKind, Verdict } from '../model/verdict.js';

export interface KindInfo {
  severity: Finding['severity'];
  /** Whether settings may lower it. Nothing that stands for a failed test or missing evidence can be lowered. */
  adjustable: boolean;
  failure: NonNullable<Verdict['failure']>;
  summary: string;
  remedy: string;
}

const UNMEASURED = { severity: 'error', adjustable: false, failure: 'could-not-measure' } as const;
const FAILED = { severity: 'error', adjustable: false, failure: 'tests-failed' } as const;
const UNPROVEN = { severity: 'error', adjustable: false, failure: 'not-proven' } as const;
const ADJUSTABLE = { severity: 'error', adjustable: true, failure: 'not-proven' } as const;
const ADVISORY = { ...ADJUSTABLE, severity: 'warning' } as const;
const IF_DELIBERATE = 'If it is deliberate, have a reviewer approve it, so that CI passes --approved.';

/** In the order in which findings are shown: what spoils a whole run comes first. */
export const KINDS: Record<FindingKind, KindInfo> = {
  'no-evidence': {
    ...UNMEASURED,
    summary: 'No run was recorded',
    remedy:
      "Use `leafproof run`, or add ['leafproof/reporter'] to the config (--reporter replaces it). If it has an outputDir, pass that to --evidence.",
  },
  'unreadable-evidence': {
    ...UNMEASURED,
    summary: 'Evidence cannot be read',
    remedy: 'Check how the file was copied, or remove it and run the tests again.',
  },
  'unfinished-run': {
    ...UNMEASURED,
    summary: 'A run did not finish',
    remedy: 'Wait for it if it is still going. Otherwise look for a kill or a process.exit(), and run again.',
  },
  'foreign-evidence': {
    ...UNMEASURED,
    summary: 'Evidence comes from another config',
    remedy: 'Run the tests with this config, or name the other one with --config.',
  },
  'conflicting-evidence': {
    ...UNMEASURED,
    summary: 'The runs disagree',
    remedy: 'Run every job on one commit, with the same Playwright version and the same test selection in the config.',
  },
  'stale-source': {
    ...UNMEASURED,
    summary: 'Source is not what the run saw',
    remedy: 'Run the tests again. If a build writes this file, list it under "generated" in leafproof.config.json.',
  },
  'snapshots-not-compared': {
    ...UNMEASURED,
    summary: 'Snapshot comparisons could not fail',
    remedy: 'Review the snapshots, then run again without that option.',
  },
  'not-instrumented': {
    ...UNMEASURED,
    summary: 'No test loaded the mutated code',
    remedy:
      'Have the config\'s webServer serve this source, not a remote site or an old build. If it needs building, set "build" in leafproof.config.json.',
  },
  'fails-unmutated': {
    ...UNMEASURED,
    summary: 'Test fails with no mutant active',
    remedy: 'Fix it, or name paths that leave it out. If it passes in place, the copy may need the "build" setting.',
  },
  'run-error': { ...UNMEASURED, summary: 'The run failed outside a test', remedy: 'Fix the error and run again.' },
  'syntax-error': { ...UNMEASURED, summary: 'File does not parse', remedy: 'Fix the syntax error.' },
  'no-tests': {
    ...UNPROVEN,
    summary: 'No test was proven',
    remedy: 'Check testDir and testMatch in the config, and the paths that you named.',
  },
  'no-scaffolds': {
    ...UNPROVEN,
    summary: 'There is no scaffold to check',
    remedy: 'Declare the new tests with test.skip, or pass --active for tests that carry no skip.',
  },
  'not-red': {
    ...FAILED,
    summary: 'Scaffold already passes',
    remedy: 'Assert on behaviour that does not exist yet, or remove the skip if the feature is done.',
  },
  'wrong-failure': {
    ...FAILED,
    summary: 'Scaffold fails for the wrong reason',
    remedy: 'Make it reach an assertion in its own body, and fail only there.',
  },
  'test-failed': { ...FAILED, summary: 'Test failed', remedy: 'Fix the product or the test.' },
  'timed-out': { ...FAILED, summary: 'Test timed out', remedy: 'Find what it waits for, or raise its timeout.' },
  interrupted: { ...UNMEASURED, summary: 'Test was interrupted', remedy: 'Run again, to the end.' },
  'not-run': {
    ...UNPROVEN,
    summary: 'Test has no result',
    remedy: 'Run the whole suite, or name the paths that this check should owe.',
  },
  'missing-shard': {
    ...UNMEASURED,
    summary: 'A shard has no evidence',
    remedy: "Run that shard, and pass every shard's leafproof-report folder to --evidence.",
  },
  'unexplained-result': {
    ...UNPROVEN,
    summary: 'The source does not explain this result',
    remedy: 'Declare the test where its spec file can be seen to register it.',
  },
  unresolved: {
    ...ADJUSTABLE,
    summary: 'The source does not say which tests exist',
    remedy: 'Register tests from constants and use test.skip(condition) for the rest, or pass --allow-dynamic.',
  },
  'uncollected-file': {
    ...ADJUSTABLE,
    summary: 'No project collects this spec file',
    remedy:
      'Widen testMatch or rename the file; Playwright follows no link. If it is left out on purpose, add it to testIgnore.',
  },
  'no-project': {
    ...ADJUSTABLE,
    summary: 'Test is in no project',
    remedy: "Change its tags, or the config's grep and grepInvert.",
  },
  'no-lane': {
    ...ADJUSTABLE,
    summary: 'Test is in no lane',
    remedy: 'Give it the tag or the path that a lane selects, or add it to a lane and to the job that runs that lane.',
  },
  skipped: { ...ADJUSTABLE, summary: 'Test is skipped', remedy: 'Remove the skip, or delete the test.' },
  'expected-failure': {
    ...ADJUSTABLE,
    summary: 'Test is marked as expected to fail',
    remedy: 'Fix the defect and remove test.fail.',
  },
  flaky: {
    ...ADJUSTABLE,
    failure: 'tests-failed',
    summary: 'Test passed only after failing',
    remedy: 'Find why the first attempt failed: a retry hides the fault, it does not fix it.',
  },
  'ignored-failure': {
    ...ADJUSTABLE,
    summary: 'An assertion failed and the test passed',
    remedy: 'Let the failure end the test. To try again, use expect.poll or toPass.',
  },
  'unfinished-assertion': {
    ...ADJUSTABLE,
    summary: 'The test does not wait for an assertion',
    remedy: 'Await it, and each call that leads to it.',
  },
  'unreached-assertion': {
    ...ADJUSTABLE,
    summary: 'An assertion never ran',
    remedy: 'Assert the condition, or the length of the list, so that the test fails when it does not hold.',
  },
  'cannot-fail': {
    ...ADJUSTABLE,
    summary: 'An assertion cannot fail',
    remedy: 'Compare what the product did with what it should do, in a matcher that a wrong result fails.',
  },
  'uncovered-criterion': {
    ...UNPROVEN,
    summary: 'No test proves this criterion',
    remedy: "Write a test with the criterion's id in its title.",
  },
  'unknown-criterion': {
    ...UNPROVEN,
    summary: 'Test names a criterion that the story lacks',
    remedy: "Correct the id, or name only the paths of this story's tests.",
  },
  removed: { ...UNPROVEN, summary: 'Test was removed', remedy: `Restore it. ${IF_DELIBERATE}` },
  'newly-skipped': {
    ...UNPROVEN,
    summary: 'Test was parked',
    remedy: `Let it run and fail as before. ${IF_DELIBERATE}`,
  },
  'newly-excluded': {
    ...UNPROVEN,
    summary: 'Test is no longer selected',
    remedy: `Undo the change to the config, name or tags. ${IF_DELIBERATE}`,
  },
  'fewer-assertions': { ...UNPROVEN, summary: 'Test lost assertions', remedy: `Restore them. ${IF_DELIBERATE}` },
  'new-without-assertion': { ...UNPROVEN, summary: 'New test has no assertion', remedy: 'Add an expect to its body.' },
  weakened: {
    ...UNPROVEN,
    summary: 'Test was edited to accept both the old and the new behaviour',
    remedy: `Restore it and fix the product, or have it expect only the new behaviour. ${IF_DELIBERATE}`,
  },
  'untested-change': {
    ...ADJUSTABLE,
    summary: 'No test fails without the change to product code',
    remedy: `Add a test that does. ${IF_DELIBERATE}`,
  },
  loosened: { ...UNPROVEN, summary: "leafproof's own rules were loosened", remedy: `Undo it. ${IF_DELIBERATE}` },
  'product-changed': {
    ...UNPROVEN,
    summary: 'Product code changed',
    remedy: 'Keep the work to test code; change the product in a step of its own.',
  },
  'green-without-red': {
    ...UNPROVEN,
    summary: 'Green commit follows no red commit',
    remedy: 'Commit the failing test first, as `test(red):` with the same behaviour.',
  },
  'red-without-green': {
    ...UNPROVEN,
    summary: 'No green commit follows this red commit',
    remedy: 'Commit the code as `feat(green):` with the same behaviour, or pass --allow-open.',
  },
  'test-changed': {
    ...UNPROVEN,
    summary: 'Test is not the one that was red',
    remedy: 'Only remove the skip. If the test was wrong, correct it in its red commit.',
  },
  'unnoticed-mutant': {
    ...UNPROVEN,
    summary: 'No test notices this fault',
    remedy:
      'Assert on what this code does. If the fault changes nothing, put `// Stryker disable next-line all: reason` above it.',
  },
  'unreached-mutant': {
    ...UNPROVEN,
    summary: 'No test executes this code',
    remedy: 'Add a test that does, or delete the code.',
  },
  'noticed-nothing': {
    ...ADVISORY,
    summary: 'Test ran faulty code and noticed nothing',
    remedy: 'If the test is about this code, assert on its result, not only that something is shown.',
  },
  'no-assertion': {
    ...ADVISORY,
    summary: 'Test passed without an assertion',
    remedy: 'Add an expect to the body, or await the one that is there.',
  },
  'changed-expectation': {
    ...ADVISORY,
    summary: 'An expected value changed',
    remedy: 'Check that the requirement changed, not just the result. `leafproof gate` can settle it.',
  },
  'changed-check': {
    ...ADVISORY,
    summary: 'What a test checks changed',
    remedy: 'Check that it still tells right from wrong. `leafproof gate` can settle it by running both versions.',
  },
  'weaker-matcher': { ...ADJUSTABLE, summary: 'An assertion became weaker', remedy: `Restore it. ${IF_DELIBERATE}` },
  'weak-proof': {
    ...ADVISORY,
    summary: 'Tests fail on the old code only because a module is missing',
    remedy: 'Any test that imports the module would. Use `leafproof mutate` to see whether these notice a fault in it.',
  },
  'stale-baseline': {
    ...ADVISORY,
    summary: 'Baseline entry matches nothing',
    remedy: 'Delete it, or run verify --update-baseline.',
  },
};
