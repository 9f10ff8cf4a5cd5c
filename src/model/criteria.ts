import { z } from 'zod';

export const criterionSchema = z.object({
  id: z.string().describe('Such as AC-1.'),
  idSource: z.enum(['supplied', 'generated']),
  text: z.string(),
  line: z.int(),
});

export type Criterion = z.infer<typeof criterionSchema>;

export interface Story {
  /** Relative to the project root. */
  file: string;
  criteria: Criterion[];
}
