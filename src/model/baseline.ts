import { z } from 'zod';

export const baselineEntrySchema = z.strictObject({
  kind: z.enum([
    'skipped',
    'expected-failure',
    'flaky',
    'no-assertion',
    'ignored-failure',
    'unfinished-assertion',
    'unreached-assertion',
    'cannot-fail',
    'no-project',
    'no-lane',
    'unresolved',
    'uncollected-file',
  ]),
  file: z.string(),
  titlePath: z.array(z.string()).optional().describe('Absent for a finding about a file.'),
  count: z.int().positive().optional().describe('How many such findings the test or file may have. Default: 1.'),
  reason: z.string().optional().describe('Why this is accepted. Yours to write; an update keeps it.'),
});

/** leafproof.baseline.json. Entries have no line numbers, so moving a test within its file keeps them. */
export const baselineSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1),
  accepted: z.array(baselineEntrySchema),
});

export type BaselineEntry = z.infer<typeof baselineEntrySchema>;
