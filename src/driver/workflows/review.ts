import { z } from 'zod';
import { citationSchema } from '../../checks/workflows/citations.js';
import { concludeReview } from '../../checks/workflows/review/report.js';
import { reviewSource, type SourceReview } from '../../checks/workflows/review/review.js';
import { DIMENSIONS, type Row, type Violation } from '../../checks/workflows/review/score.js';
import type { Workflow } from './workflow.js';

export const review: Workflow<SourceReview, { violations: (Violation & { snippet: string })[] }> = {
  needsAgent: false,
  statuses: ['Approve', 'Approve with Comments', 'Request Changes', 'Block'],
  failOn: 'Request Changes',
  artifacts: () => ['test-review.md', 'test-review.json'],
  gather: reviewSource,
  units: ({ files, violations }) =>
    Object.entries(DIMENSIONS).map(([id, rules]) => {
      const fields = { row: z.enum(Object.keys(rules) as Row[]), description: z.string(), suggestion: z.string() };
      return {
        id,
        prompt: `Review the listed test files for ${id}, by the listed rules alone. Report each violation that is not already found. Missing coverage is none.`,
        input: { files, rules, alreadyFound: violations.filter(({ row }) => row in rules) },
        output: z.object({ violations: z.array(citationSchema.extend(fields)) }),
      };
    }),
  conclude: (source, outputs) =>
    concludeReview(
      source,
      [...outputs.values()].flatMap(({ violations }) => violations),
    ),
};
