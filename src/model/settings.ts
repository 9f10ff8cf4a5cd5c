import { z } from 'zod';
import { findingKindSchema } from './verdict.js';

/** leafproof.config.json */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  config: z.string().optional().describe('The Playwright config, as --config.'),
  evidence: z.array(z.string()).optional().describe('Files and folders of evidence, as --evidence.'),
  literalOnly: z.boolean().optional().describe('Reject loops, tables and computed titles too.'),
  allowDynamic: z.boolean().optional().describe("Take unresolved files' tests from Playwright's listing."),
  generated: z
    .array(z.string().regex(/^!?[^!]/, 'expected a glob'))
    .optional()
    .describe('Globs of files that may change during or after a run.'),
  severity: z.partialRecord(findingKindSchema, z.enum(['error', 'warning', 'off'])).optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
