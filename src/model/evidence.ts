import { z } from 'zod';
import { type Hashes, hashesSchema, leafIdentitySchema } from './identity.js';
import { type Rules, rulesSchema } from './rules.js';

export const positionSchema = z.object({ file: z.string(), line: z.int(), column: z.int() });

const failureSchema = z.object({
  cause: z.enum([
    'assertion',
    'node-assert',
    'hook',
    'timeout',
    'crash',
    'connection',
    'action',
    'selector',
    'matcher-misuse',
    'missing-snapshot',
    'exception',
  ]),
  message: z.string(),
  at: positionSchema.optional(),
});

export const navigationSchema = z
  .object({ status: z.int(), path: z.string() })
  .describe('In a red run: the last navigation before the failure, if its status was 4xx or 5xx.');

export const statusSchema = z.enum(['passed', 'failed', 'timedOut', 'skipped', 'interrupted']);

const expectsSchema = z.object({
  ran: z.record(z.string(), z.array(z.string())).describe('By file, each `line:column` at which a step began.'),
  failed: z
    .array(z.object({ at: positionSchema, message: z.string(), thenPassed: z.literal(true).optional() }))
    .optional()
    .describe('Of a passing attempt: the first failure at each place, but for tries within another assertion.'),
  unfinished: z.array(positionSchema).optional().describe('Of a passing attempt: the steps that never ended.'),
});

const attemptSchema = z.object({
  status: statusSchema,
  retry: z.int().positive().optional().describe('Absent for a first try. It shows that earlier attempts were made.'),
  assertions: z.int().nonnegative().optional().describe('Passing expect steps outside hooks and fixtures.'),
  expects: expectsSchema.optional().describe('Its expect steps. Absent if they were not measured.'),
  snapshots: z
    .object({
      at: z.array(z.string()).describe('The place of each snapshot assertion that ran.'),
      written: z.enum(['own', 'shared']).optional().describe('It wrote one, for its own project or for all.'),
    })
    .optional(),
  failures: z.array(failureSchema),
  navigation: navigationSchema.optional(),
});

const executionSchema = leafIdentitySchema.extend({
  project: z.string(),
  repetition: z.int().nonnegative(),
  expectedStatus: statusSchema,
  attempts: z.array(attemptSchema).describe('Empty if the run stopped before this test started.'),
});

export const selectionSchema = z.object({
  filters: z.array(z.string()).describe('The command-line options that leave tests out, normalised and sorted.'),
  shard: z.object({ current: z.int(), total: z.int() }).optional(),
});

const listedLeafSchema = leafIdentitySchema.extend({ projects: z.array(z.string()), tags: z.array(z.string()) });

const gitStateSchema = z.object({
  commit: z.string().nullable(),
  folder: z.string().describe("The config's folder, from the top of the repository."),
  tracked: hashesSchema,
  untracked: hashesSchema.describe('So that committing a file after the run does not count as changing it.'),
  ignoredSources: z.array(z.string()).describe('Imported build output, which a merging job need not have.'),
});

const jobSchema = z.object({
  lane: z.string().optional().describe('The lane that the run named.'),
  definition: z.string().optional().describe("A digest of that lane's paths and greps, which `filters` leaves out."),
  env: z.array(z.string()).describe('A digest of each variable of any lane that had the value given in the settings.'),
  configDir: z.string().optional().describe("The config's folder, from that of the settings."),
});

const headerSchema = z.object({
  format: z.literal('leafproof-evidence'),
  version: z.literal(1),
  id: z.string(),
  startedAt: z.iso.datetime(),
  configFile: z.string().nullable(),
  job: jobSchema.optional().describe('What tells which lanes the run may prove.'),
});

const unfinishedRunSchema = headerSchema.extend({
  status: z.literal('unfinished'),
  pid: z.int(),
  machine: z.string(),
  failedIn: selectionSchema.optional().describe("The run's selection, once one of its tests has failed."),
});

const runSchema = headerSchema.extend({
  status: z.enum(['passed', 'failed', 'timedout', 'interrupted']),
  rules: rulesSchema,
  selection: selectionSchema,
  snapshotOption: z.string().optional().describe('The option that kept snapshot comparisons from failing.'),
  sources: hashesSchema,
  unversioned: hashesSchema.optional().describe('The other source files that the run saw and git does not track.'),
  envFiles: hashesSchema.optional().describe('Where and when each uncommitted `.env` file was written. No digest.'),
  outputs: z.array(z.string()).describe('What Playwright writes. Changes there are not changes to the source.'),
  changedDuringRun: z.array(z.string()),
  git: gitStateSchema.optional(),
  errors: z.array(failureSchema.omit({ cause: true })).describe('Errors outside any test.'),
  executions: z.array(executionSchema),
  listing: z.array(listedLeafSchema).optional().describe("Playwright's unfiltered listing, for allowDynamic."),
});

/** One file in the evidence folder. Paths are relative to the config's folder. */
export const evidenceSchema = z.discriminatedUnion('status', [runSchema, unfinishedRunSchema]);

export type Position = z.infer<typeof positionSchema>;
export type Failure = z.infer<typeof failureSchema>;
export type Expects = z.infer<typeof expectsSchema>;
export type Attempt = z.infer<typeof attemptSchema>;
export type Execution = z.infer<typeof executionSchema>;
export type Selection = z.infer<typeof selectionSchema>;
export type Job = z.infer<typeof jobSchema>;
export type ListedLeaf = z.infer<typeof listedLeafSchema>;
export type GitState = z.infer<typeof gitStateSchema>;
export type UnfinishedRun = z.infer<typeof unfinishedRunSchema>;

/** The added fields are not in the schema, so no evidence file can claim them. */
export type Run = z.infer<typeof runSchema> & {
  /** The other reporter's format that it was converted from. Such a run has no hashes: `changedDuringRun` has its newer specs. */
  importedFrom?: 'playwright-json' | 'playwright-blob' | 'tea-atdd-red-check';
  /** Its `unversioned` and `envFiles` as they were when it was read, for an inventory that was made without it. */
  onDisk?: { sources: Hashes; envFiles: Hashes };
  /** What this evidence cannot establish. */
  limits?: string[];
};

/** A file that was offered as evidence and is not. It is kept, so that it fails the verdict. */
export interface UnreadableEvidence {
  status: 'unreadable';
  path: string;
  reason: string;
}

export type Evidence = Run | UnfinishedRun | UnreadableEvidence;

/** Paths are relative to the config's folder. */
export interface Listing {
  rules: Rules;
  leaves: ListedLeaf[];
  errors: string[];
}
