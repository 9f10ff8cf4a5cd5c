import { z } from 'zod';
import { checkSchema } from './checks.js';
import { hashesSchema, leafIdentitySchema } from './identity.js';
import { rulesSchema } from './rules.js';

const leafSchema = leafIdentitySchema.extend({
  projects: z.array(z.string()).describe('Ids of the projects that the config assigns it to.'),
  tags: z.array(z.string()),
  grepText: z.string().optional().describe('The titles and tags as grep sees them, if that is more than the titles.'),
  parked: z.enum(['skip', 'fixme']).optional().describe('Declared, or inside a group declared, never to run.'),
  expectsFailure: z.literal(true).optional(),
  only: z.literal(true).optional(),
  computed: z.literal(true).optional().describe('It comes from a loop, a table or a computed title.'),
  checks: z.array(z.int()).optional().describe("Those that it can reach, as indexes into the inventory's checks."),
  mayCheckMore: z.literal(true).optional().describe('It runs code that could not be read.'),
  listed: z.literal(true).optional().describe("It comes from Playwright's listing, not from the source."),
});

const unresolvedSchema = z.object({
  file: z.string().describe('The spec file whose tests cannot all be listed.'),
  line: z.int(),
  column: z.int(),
  declaredIn: z.string().optional(),
  projects: z.array(z.string()).describe('Ids of the projects that collect the file.'),
  reason: z.string(),
  syntaxError: z.literal(true).optional(),
  listable: z.literal(true).optional().describe("It depends only on file data, so Playwright's listing settles it."),
  loopLines: z.array(z.int()).optional().describe('A loop over file data must register a test on one of these lines.'),
});

const uncollectedSchema = z.object({
  file: z.string(),
  line: z.int(),
  column: z.int(),
  tests: z.int(),
  isIgnoredHere: z.literal(true).optional().describe('A testIgnore that depends on the environment matches it.'),
});

const excludedSchema = z.object({ file: z.string(), reason: z.string() });

/** What the source owes. Paths are relative to the project root, except inside `rules`. */
export const inventorySchema = z.object({
  version: z.literal(1),
  configDir: z.string(),
  rules: rulesSchema,
  paths: z.array(z.string()).describe('The files and folders that it was narrowed to. Empty means all.'),
  filesLeftOut: z.int().optional().describe('How many collected specs were not read, because of `paths`.'),
  leaves: z.array(leafSchema),
  checks: z.array(checkSchema).optional().describe('Absent if they were not asked for.'),
  unresolved: z.array(unresolvedSchema),
  uncollected: z.array(uncollectedSchema).describe('Spec files that no project collects.'),
  excluded: z.array(excludedSchema).describe('Spec files that are left out on purpose.'),
  sources: hashesSchema.describe('The config, every collected spec, and the local files that they import.'),
  envFiles: hashesSchema.optional().describe('Where and when each `.env` file that a run saw was last written.'),
  generated: z.array(z.string()).optional().describe('Files that changed since a run and say they are generated.'),
  tracked: hashesSchema.optional().describe('Every file that git tracks.'),
});

export type Leaf = z.infer<typeof leafSchema>;
export type Unresolved = z.infer<typeof unresolvedSchema>;
export type Uncollected = z.infer<typeof uncollectedSchema>;
export type Excluded = z.infer<typeof excludedSchema>;
export type Inventory = z.infer<typeof inventorySchema>;
