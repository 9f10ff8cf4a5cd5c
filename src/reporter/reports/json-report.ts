// The parts of Playwright's JSON report that bear on a verdict. Parsing drops the rest.
import { z } from 'zod';
import { positionSchema, selectionSchema, statusSchema } from '../../model/evidence.js';

const errorSchema = z.object({
  message: z.string().optional(),
  value: z.string().optional(),
  stack: z.string().optional(),
  location: positionSchema.optional(),
});

const outcomeSchema = z.enum(['expected', 'unexpected', 'flaky', 'skipped']);

const resultSchema = z.object({
  status: statusSchema,
  retry: z.int().optional(),
  error: errorSchema.optional(),
  errors: z.array(errorSchema).default([]),
  stdout: z.array(z.object({ text: z.string().optional() })).default([]),
  steps: z.array(z.object({ error: errorSchema.optional() })).default([]),
});

const testSchema = z.object({
  projectId: z.string().optional().describe('Absent from the output of merge-reports.'),
  projectName: z.string(),
  expectedStatus: statusSchema,
  status: outcomeSchema,
  results: z.array(resultSchema),
});

const specSchema = positionSchema.extend({ title: z.string(), id: z.string().optional(), tests: z.array(testSchema) });

const suiteSchema = z.object({
  title: z.string(),
  specs: z.array(specSchema).default([]),
  get suites(): z.ZodOptional<z.ZodArray<typeof suiteSchema>> {
    return z.array(suiteSchema).optional();
  },
});

export const jsonReportSchema = z.object({
  config: z.object({
    rootDir: z.string(),
    configFile: z.string().nullish(),
    version: z.string().optional(),
    argv: z.array(z.string()).optional(),
    shard: selectionSchema.shape.shard.nullable(),
    updateSnapshots: z.string().optional(),
    projects: z.array(z.object({ id: z.string().optional(), name: z.string() })).default([]),
    // Read only to learn which values to redact.
    filteredProjects: z.array(z.object({ use: z.unknown().optional() })).default([]),
    webServer: z.unknown().optional(),
  }),
  suites: z.array(suiteSchema),
  errors: z.array(errorSchema),
  stats: z.object({
    startTime: z.iso.datetime(),
    expected: z.int(),
    unexpected: z.int(),
    flaky: z.int(),
    skipped: z.int(),
  }),
});

export type JsonReport = z.infer<typeof jsonReportSchema>;
export type JsonSuite = z.infer<typeof suiteSchema>;
export type JsonSpec = z.infer<typeof specSchema>;
export type JsonTest = z.infer<typeof testSchema>;
export type JsonError = z.infer<typeof errorSchema>;

/** One test in one project and repetition. From 1.65 they share a spec; before, each usually has its own. */
export interface JsonEntry {
  /** The spec file, from the report's rootDir. */
  file: string;
  titlePath: string[];
  spec: JsonSpec;
  test: JsonTest;
}

function entriesIn({ specs, suites = [] }: JsonSuite, file: string, groups: string[]): JsonEntry[] {
  return [
    ...specs.flatMap((spec) => spec.tests.map((test) => ({ file, titlePath: [...groups, spec.title], spec, test }))),
    // An anonymous describe is no part of a title path.
    ...suites.flatMap((suite) => entriesIn(suite, file, suite.title ? [...groups, suite.title] : groups)),
  ];
}

/** The status that Playwright gives a test with these results. */
function outcomeOf({ results, expectedStatus }: JsonTest): JsonTest['status'] {
  const ended = results.filter(({ status }) => status !== 'interrupted' && status !== 'skipped');
  if (ended.length === 0) return 'skipped';
  if (ended.every(({ status }) => status === expectedStatus)) return 'expected';
  return results.some(({ status }) => status === expectedStatus) ? 'flaky' : 'unexpected';
}

/** Every result in the report. Throws if the report contradicts itself. */
export function entriesOf({ suites, stats }: JsonReport): JsonEntry[] {
  // A file suite's own `file` can name a helper module; its title always names the spec.
  const entries = suites.flatMap((suite) => entriesIn(suite, suite.title, []));
  for (const { test, spec } of entries) {
    if (test.status !== outcomeOf(test))
      throw new Error(`it calls "${spec.title}" ${test.status}, but its results are ${outcomeOf(test)}`);
    if (test.results.some(({ retry }, index) => retry !== undefined && retry > index))
      throw new Error(`it lacks an earlier attempt of "${spec.title}"`);
  }
  for (const outcome of ['expected', 'unexpected', 'flaky', 'skipped'] as const) {
    const count = entries.filter(({ test }) => test.status === outcome).length;
    if (count !== stats[outcome])
      throw new Error(`its stats count ${stats[outcome]} ${outcome} tests, but its results hold ${count}`);
  }
  return entries;
}
