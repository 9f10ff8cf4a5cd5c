import { z } from 'zod';
import { findingKindSchema } from './verdict.js';

const laneSchema = z.strictObject({
  config: z.string().optional().describe('Its Playwright config. Default: the usual one.'),
  projects: z.array(z.string()).optional().describe("As Playwright's --project."),
  paths: z.array(z.string()).optional().describe('Files, folders and globs, from the project root.'),
  grep: z.string().optional().describe("As Playwright's --grep."),
  grepInvert: z.string().optional().describe("As Playwright's --grep-invert."),
  env: z
    .record(z.string(), z.string())
    .optional()
    .describe('Set for its runs, and constant in its source. No secrets.'),
});

/** leafproof.config.json */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  config: z.string().optional().describe('The Playwright config, as --config.'),
  evidence: z.array(z.string()).optional().describe('Files and folders of evidence, as --evidence.'),
  literalOnly: z.boolean().optional().describe('Reject loops, tables and computed titles too.'),
  allowDynamic: z.boolean().optional().describe("Take unresolved files' tests from Playwright's listing."),
  build: z
    .string()
    .regex(/\S/, 'expected a command')
    .optional()
    .describe('The shell command that makes a fresh copy of the project runnable.'),
  generated: z
    .array(z.string().regex(/^!?[^!]/, 'expected a glob'))
    .optional()
    .describe('Globs of files that may change during or after a run.'),
  lanes: z.record(z.string().min(1), laneSchema).optional().describe('The parts that separate jobs run, by name.'),
  severity: z.partialRecord(findingKindSchema, z.enum(['error', 'warning', 'off'])).optional(),
});

export type Lane = z.infer<typeof laneSchema>;
export type Settings = z.infer<typeof settingsSchema>;
