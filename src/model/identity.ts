import { z } from 'zod';

export const leafIdentitySchema = z.object({
  file: z.string().describe('The spec file that Playwright collects.'),
  titlePath: z.array(z.string()).describe('Named describes, then the title.'),
  line: z.int(),
  column: z.int(),
  declaredIn: z.string().optional().describe('The file of line and column, if it is not the spec file.'),
});

/** Content hashes by path. */
export const hashesSchema = z.record(z.string(), z.string());

export type LeafIdentity = z.infer<typeof leafIdentitySchema>;
export type Hashes = z.infer<typeof hashesSchema>;
