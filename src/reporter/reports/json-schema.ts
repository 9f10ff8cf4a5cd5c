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
