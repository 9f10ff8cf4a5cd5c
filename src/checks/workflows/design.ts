import { z } from 'zod';
import { LeafproofError } from '../../model/errors.js';
import { code, prose } from '../../model/markdown.js';
import type { Story } from '../../model/verdict.js';
import { table } from './artifacts.js';
import { citationSchema, citationText } from './citations.js';

const HIGH_RISK = 6;
const rating = z.int().min(1).max(3);
const riskSchema = z.object({
  id: z.string().regex(/^R-\d+$/),
  category: z.enum(['TECH', 'SEC', 'PERF', 'DATA', 'BUS', 'OPS']),
  description: z.string(),
  probability: rating,
  impact: rating,
  source: citationSchema.describe('What in the story or the code gives rise to it.'),
});
const plannedSchema = z.object({
  title: z.string().trim().min(1),
  level: z.enum(['e2e', 'api', 'component', 'unit']),
  priority: z.enum(['P0', 'P1', 'P2', 'P3']),
  covers: z.array(z.string()).describe('Ids of criteria and risks.'),
});
export const risksSchema = z.object({ risks: z.array(riskSchema) });
export const testPlanSchema = z.object({ tests: z.array(plannedSchema) });
export type TestDesign = Partial<z.infer<typeof risksSchema> & z.infer<typeof testPlanSchema>>;

/** `gaps` name the criteria and high risks that have no planned test. */
export function checkDesign(story: Story, { risks = [], tests = [] }: TestDesign): { gaps: string[]; report: string } {
  const ids = [...story.criteria, ...risks].map(({ id }) => id);
  const covered = tests.flatMap(({ covers }) => covers);
  const wrong = [...ids, ...covered].find((id) => ids.filter((known) => known === id).length !== 1);
  if (wrong !== undefined) throw new LeafproofError('agent', `The id "${wrong}" names no single criterion or risk.`);
  const scored = risks.map((each) => ({ ...each, score: each.probability * each.impact }));
  const owed = [...story.criteria, ...scored.filter(({ score }) => score >= HIGH_RISK)];
  const gaps = owed.filter(({ id }) => !covered.includes(id)).map(({ id }) => `${id} has no planned test.`);
  const riskRows = scored
    .sort((a, b) => b.score - a.score)
    .map(({ id, category, description, probability, impact, score, source }) => [
      ...[id, category, prose(description), `${probability} × ${impact} = ${score}`],
      ...[score >= HIGH_RISK ? 'high' : score >= 3 ? 'medium' : 'low', citationText(source)],
    ]);
  const testRows = tests.map(({ priority, level, title, covers }) => [priority, level, code(title), covers.join(', ')]);
  const sections = [
    `# Test design for ${code(story.file)}`,
    `## Risks\n\n${table(['Id', 'Category', 'Risk', 'Probability × impact', 'Band', 'Source'], riskRows)}`,
    `## Planned tests\n\n${table(['Priority', 'Level', 'Test', 'Covers'], testRows.sort())}`,
    `## Gaps\n\n${gaps.map((gap) => `- ${gap}`).join('\n') || 'None.'}`,
  ];
  return { gaps, report: sections.join('\n\n') };
}
