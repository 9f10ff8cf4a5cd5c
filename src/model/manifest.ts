import { z } from 'zod';

/** What an agent writes to the path in LEAFPROOF_MANIFEST. None of it is evidence. */
export const manifestSchema = z.object({
  files: z.array(z.string().min(1)).max(1_000).describe('All that it wrote, from the project root.'),
  summary: z.string(),
  failures: z
    .array(
      z.object({
        title: z.string(),
        cause: z.enum(['test-defect', 'product-defect', 'blocker']),
        detail: z.string().optional(),
      }),
    )
    .optional(),
  newBehaviors: z.array(z.string().max(200)).optional().describe('For dispatch: each becomes a RED and GREEN pair.'),
  approved: z.boolean().optional().describe("A dispatch reviewer's decision."),
  output: z.unknown().optional().describe("A workflow unit's answer, in the format that its prompt gives."),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ReportedFailure = NonNullable<Manifest['failures']>[number];
