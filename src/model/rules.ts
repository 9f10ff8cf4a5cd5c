import { z } from 'zod';

function compiles({ regex, flags }: { regex: string; flags: string }): boolean {
  try {
    return Boolean(new RegExp(regex, flags));
  } catch {
    return false;
  }
}

const regexSchema = z
  .object({ regex: z.string(), flags: z.string() })
  .refine(compiles, 'expected a regular expression');

const globSchema = z.object({
  glob: z.string(),
  anchored: z
    .literal(true)
    .optional()
    .describe('The config gave an absolute glob; this one is relative to its folder.'),
});

const filePatternSchema = z.union([regexSchema, globSchema]);

const toleranceSchema = z
  .object({ threshold: z.number(), maxDiffPixels: z.number(), maxDiffPixelRatio: z.number() })
  .partial();

const projectRulesSchema = z.object({
  id: z.string().describe("The name, with Playwright's counter added where names repeat."),
  name: z.string(),
  testDir: z.string(),
  testMatch: z.array(filePatternSchema),
  testIgnore: z.array(filePatternSchema),
  grep: z.array(regexSchema).describe('A test must match one of these. Empty selects every test.'),
  grepInvert: z.array(regexSchema),
  dependencies: z.array(z.string()),
  teardown: z.string().optional(),
  repeatEach: z.int().nonnegative(),
  default: z.boolean(),
  respectGitIgnore: z.boolean(),
  ignoresSnapshots: z.literal(true).optional().describe('The config ignores or updates snapshots.'),
  updatesSnapshots: z.literal(true).optional().describe('It only updates them, so one that matches was compared.'),
  tolerances: z.record(z.string(), toleranceSchema).optional().describe('Those of `expect`, by snapshot matcher.'),
  emulates: z.record(z.string(), z.string()).optional().describe('The browser and device options of `use`, as JSON.'),
});

/** What a resolved Playwright config says about which tests run. Paths are relative to the config's folder. */
export const rulesSchema = z.object({
  playwrightVersion: z.string(),
  configFile: z.string().nullable(),
  rootDir: z.string(),
  tags: z.array(z.string()),
  tsconfig: z.string().optional().describe('The one tsconfig that applies to every file, if the config names one.'),
  globalScripts: z.array(z.string()).describe('globalSetup and globalTeardown.'),
  projects: z.array(projectRulesSchema),
});

export type Regex = z.infer<typeof regexSchema>;
export type FilePattern = z.infer<typeof filePatternSchema>;
export type Tolerance = z.infer<typeof toleranceSchema>;
export type ProjectRules = z.infer<typeof projectRulesSchema>;
export type Rules = z.infer<typeof rulesSchema>;
