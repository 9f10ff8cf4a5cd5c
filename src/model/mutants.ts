import { z } from 'zod';
import { leafIdentitySchema } from './identity.js';

/** One small fault in product code. Lines and columns count from 1, and `endColumn` is the first one after it. */
export const mutantSchema = z.object({
  id: z.string().describe('Names the mutant within one run.'),
  file: z.string().describe('From the project root.'),
  line: z.int(),
  column: z.int(),
  endLine: z.int(),
  endColumn: z.int(),
  mutator: z.string().describe("Stryker's name for the kind of fault."),
  original: z.string(),
  replacement: z.string(),
});

export const mutantResultSchema = mutantSchema.extend({
  status: z.enum(['noticed', 'unnoticed', 'unreached', 'ignored']),
  ranBy: z.array(leafIdentitySchema).describe('The tests that ran it and stayed green.'),
  noticedBy: leafIdentitySchema.optional(),
  reason: z.string().optional().describe('How it was noticed, or why it is ignored.'),
});

export type Mutant = z.infer<typeof mutantSchema>;
export type MutantResult = z.infer<typeof mutantResultSchema>;
