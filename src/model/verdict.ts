import { z } from 'zod';
import { baselineEntrySchema } from './baseline.js';
import { navigationSchema, positionSchema } from './evidence.js';
import { leafIdentitySchema } from './identity.js';
import { mutantResultSchema } from './mutants.js';

const criterionSchema = z.object({
  id: z.string().describe('Such as AC-1.'),
  idSource: z.enum(['supplied', 'generated']),
  text: z.string(),
  line: z.int(),
});

export type Criterion = z.infer<typeof criterionSchema>;

export interface Story {
  /** Relative to the project root. */
  file: string;
  criteria: Criterion[];
}

export const findingKindSchema = z.enum([
  'no-evidence',
  'unreadable-evidence',
  'unfinished-run',
  'foreign-evidence',
  'conflicting-evidence',
  'stale-source',
  'snapshots-not-compared',
  'not-instrumented',
  'fails-unmutated',
  'run-error',
  'syntax-error',
  'no-tests',
  'no-scaffolds',
  'not-red',
  'wrong-failure',
  'test-failed',
  'timed-out',
  'interrupted',
  'not-run',
  'missing-shard',
  'unexplained-result',
  'unresolved',
  'uncollected-file',
  'no-project',
  'no-lane',
  'skipped',
  'expected-failure',
  'flaky',
  'ignored-failure',
  'unfinished-assertion',
  'unreached-assertion',
  'cannot-fail',
  'uncovered-criterion',
  'unknown-criterion',
  'removed',
  'newly-skipped',
  'newly-excluded',
  'fewer-assertions',
  'new-without-assertion',
  'weakened',
  'untested-change',
  'loosened',
  'product-changed',
  'green-without-red',
  'red-without-green',
  'test-changed',
  'unnoticed-mutant',
  'unreached-mutant',
  'noticed-nothing',
  'no-assertion',
  'changed-expectation',
  'changed-check',
  'weaker-matcher',
  'weak-proof',
  'stale-baseline',
]);

const findingSchema = z.object({
  kind: findingKindSchema,
  severity: z.enum(['error', 'warning']),
  file: z.string().describe('The collected spec, the file that changed, or the config for a whole run.'),
  line: z.int(),
  column: z.int(),
  declaredIn: z.string().optional().describe('The file of line and column, if it is not `file`.'),
  titlePath: z.array(z.string()).optional().describe('Present if the finding is about one test.'),
  projects: z.array(z.string()).optional(),
  commit: z.string().optional().describe('From gate: the commit that it was found at.'),
  message: z.string().describe('One line that stands alone.'),
  cause: z.string().optional().describe('The likely reason. Findings of one kind and cause belong together.'),
  detail: z.string().optional().describe("This finding's own text, such as the test's error."),
  related: z
    .array(positionSchema.extend({ label: z.string() }))
    .optional()
    .describe('Other places to look at: a guard, a catch, or further assertions.'),
  remedy: z.string(),
});

const countsSchema = z.object({
  owed: z.int().describe('Tests that had to be proven.'),
  proven: z.int(),
  executions: z.int().describe('Results that were judged: tests by projects by repetitions.'),
  assertions: z.int().optional().describe('Assertions in source that the owed tests can reach, each counted once.'),
  assertionsProven: z.int().optional().describe('Those that ran in a passing test, and have no finding.'),
  assertionsNotMeasured: z.int().optional().describe('Those of which the evidence cannot say whether they ran.'),
  waived: z.int().describe('Findings that the baseline, the settings, an approval or --min-score accepted.'),
  deferred: z.int().optional().describe('With --lane: tests that only other lanes owe.'),
  leftOut: z.int().optional().describe('Tests that were read, and that a red or narrowed check did not owe.'),
  filesLeftOut: z.int().optional().describe('Spec files outside the named paths. Their tests were not read.'),
  compared: z.int().optional().describe('With --since: tests that were compared with the merge base.'),
  excluded: z.int().describe('Spec files that are left out on purpose.'),
});

const scaffoldSchema = leafIdentitySchema.extend({
  projects: z.array(z.string()),
  assertion: z.string().describe('The message of the assertion that failed.'),
  navigation: navigationSchema.optional(),
  unreached: z.int().optional().describe('How many of its assertions never ran, if any.'),
});

const tracedCriterionSchema = criterionSchema.extend({
  tests: z.array(leafIdentitySchema.extend({ proven: z.boolean() })),
});

const resultStateSchema = z.enum(['passed', 'red', 'flaky', 'skipped', 'failed', 'not-run']);

const testRowSchema = leafIdentitySchema.extend({
  proof: z
    .enum(['proven', 'not-proven', 'support'])
    .optional()
    .describe(
      'How `counts` has it. `support` is a setup or teardown test that a red or narrowed check does not count.',
    ),
  results: z.record(z.string(), resultStateSchema).describe('By project id, for each project that owes the test.'),
  mixed: z
    .record(z.string(), z.array(resultStateSchema))
    .optional()
    .describe("Every result of each project whose repetitions differ. `results` has that project's worst."),
});

const gatedBehaviourSchema = z.object({
  name: z.string(),
  check: z.enum(['red-then-green', 'red-only', 'none']),
  red: z.array(z.string()).describe('Its red commits.'),
  green: z.array(z.string()).describe('Its green commits.'),
  tests: z.int().describe('How many tests its red commits added.'),
  proven: z.boolean(),
});

const gateResultSchema = z.enum(['passed', 'failed', 'flaky', 'not-run', 'none']);

const gatedTestSchema = leafIdentitySchema.extend({
  meaning: z
    .enum(['refactored', 'proves-change', 'expectation-moved', 'weakened', 'already-passed', 'removed', 'unproven'])
    .describe('`already-passed` is a new test that the old code passes. `unproven` lacks a result to rest on.'),
  oldTestOnNewCode: gateResultSchema.describe('`none` for a new test.'),
  newTestOnOldCode: gateResultSchema.describe('`none` for a removed test.'),
  detail: z.string().optional().describe('One line, such as the values that were expected before and now.'),
});

const gateSchema = z.object({
  check: z.enum(['commits', 'against-base']).describe("By red and green commits, or on the base's product code."),
  base: z.string(),
  head: z.string(),
  uncommitted: z.literal(true).optional().describe('The work tree was judged, and differs from `head`.'),
  behaviours: z.array(gatedBehaviourSchema),
  tests: z.array(gatedTestSchema).optional().describe('Each test that the range added, changed or removed.'),
});

export const verdictSchema = z.object({
  version: z.literal(1),
  outcome: z.enum(['pass', 'red-verified', 'failed']),
  failure: z
    .enum(['tests-failed', 'not-proven', 'could-not-measure'])
    .optional()
    .describe('With `failed`: a test failed, a test is unaccounted for, or the evidence cannot be used.'),
  static: z.literal(true).optional().describe('Only the source was checked: this proves no execution.'),
  counts: countsSchema,
  findings: z.array(findingSchema),
  tests: z.array(testRowSchema).describe('Every owed test.'),
  accepted: z.array(baselineEntrySchema).describe('The baseline entries that matched a finding.'),
  scaffolds: z.array(scaffoldSchema).optional().describe('In red mode: the scaffolds that are red.'),
  criteria: z.array(tracedCriterionSchema).optional().describe("The story's criteria, with the tests that name each."),
  gate: gateSchema.optional().describe('From gate: which check was made.'),
  mutants: z.array(mutantResultSchema).optional().describe('From mutate: each fault, and what became of it.'),
  notMutated: z.array(z.string()).optional().describe('From mutate: files in a language that it cannot mutate.'),
  excluded: z.array(z.object({ file: z.string(), reason: z.string() })),
  notes: z.array(z.string()).describe('What narrowed the check, and what it could not establish.'),
});

export type FindingKind = z.infer<typeof findingKindSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type RedScaffold = z.infer<typeof scaffoldSchema>;
export type TracedCriterion = z.infer<typeof tracedCriterionSchema>;
export type GatedBehaviour = z.infer<typeof gatedBehaviourSchema>;
export type GatedTest = z.infer<typeof gatedTestSchema>;
export type ResultState = z.infer<typeof resultStateSchema>;
export type TestRow = z.infer<typeof testRowSchema>;
