import { z } from 'zod';

const pointSchema = z.object({ line: z.int(), column: z.int() });
const placeSchema = pointSchema.extend({ file: z.string() });

const obstacleSchema = placeSchema.extend({
  reason: z.string().describe('What stands there, such as "a loop that may be empty".'),
  excused: z.literal(true).optional().describe('It is an honest form, so nothing is reported.'),
});

/**
 * Whatever makes a test fail on a wrong result, placed at its matcher's name. A place that tests reach in different
 * ways, such as with and without a guard, is listed once for each way.
 */
export const checkSchema = placeSchema.extend({
  start: pointSchema.describe('Where the whole call begins, with its `await`.'),
  end: pointSchema.describe('Just past its end.'),
  form: z.enum(['expect', 'node-assert', 'library', 'wait', 'throw']).describe('Only `expect` leaves a step.'),
  inHook: z.literal(true).optional().describe('A hook or a fixture reaches it, not the body.'),
  constant: z.literal(true).optional().describe('The product has no part in it, so it counts as no check.'),
  flaw: z.object({ kind: z.enum(['cannot-fail', 'never-awaited']), reason: z.string() }).optional(),
  guard: obstacleSchema.optional().describe('What may keep it from running.'),
  caught: obstacleSchema
    .extend({ retried: z.literal(true).optional().describe('A loop tries again, so only the last try counts.') })
    .optional()
    .describe('What keeps its failure from failing the test.'),
});

export type Check = z.infer<typeof checkSchema>;
type CheckPlace = z.infer<typeof placeSchema>;

/**
 * The checks that stand where a step or an error was placed. Versions and transforms place a call differently, so
 * any point within it counts, and of nested calls the innermost does.
 */
export function checksAt(checks: readonly Check[], at: CheckPlace): Check[] {
  const from = ({ line, column }: Check['start']): number => at.line - line || at.column - column;
  const around = checks.filter(({ file, start, end }) => file === at.file && from(start) >= 0 && from(end) < 0);
  const [innermost] = around.toSorted((a, b) => b.start.line - a.start.line || b.start.column - a.start.column);
  return around.filter(({ line, column }) => line === innermost?.line && column === innermost.column);
}
