import { z } from 'zod';

const id = z.union([z.string().min(1), z.number()]);
const scenarios = z.array(z.string().min(1)).optional().describe('Playwright tags.');

export const workTypeSchema = z.enum(['assign_scenarios', 'request_bugfix', 'request_maintenance']);

const issueSchema = z.strictObject({
  id: id.describe('Unique among all sub-issues of the plan.'),
  title: z.string().min(1).describe('"RED: behavior", "GREEN: behavior", or any other text.'),
  description: z.string().optional(),
  needs: z.array(id).optional().describe('The sub-issues that must be closed first.'),
  scenarios,
  status: z.enum(['open', 'in_progress', 'closed']).optional().describe('The default is open.'),
  claimedBy: z.string().optional(),
});

export const planSchema = z.strictObject({
  version: z.literal(1),
  work: z.array(
    z.strictObject({
      id,
      title: z.string().min(1),
      type: workTypeSchema.optional().describe('The default is assign_scenarios.'),
      scenarios,
      issues: z.array(issueSchema),
    }),
  ),
});

export type Plan = z.infer<typeof planSchema>;
