import { z } from 'zod';
import { code, prose } from '../../model/markdown.js';
import { table } from './artifacts.js';
import { citationSchema, citationText } from './citations.js';

/** Mildest first. */
export const GATE_STATUSES = ['PASS', 'CONCERNS', 'FAIL'];

const findingSchema = z.object({
  criterion: z.string().trim().min(1),
  threshold: citationSchema.nullable().describe('Where the project states the limit. Null if it states none.'),
  status: z.enum(['PASS', 'CONCERNS', 'FAIL', 'N/A']),
  description: z.string(),
  evidence: z.array(citationSchema),
});
export const assessmentSchema = z.object({ findings: z.array(findingSchema) });
export type Assessment = z.infer<typeof assessmentSchema>;

/** Where nothing was assessed, nothing has passed. */
const worst = (statuses: string[]): string => GATE_STATUSES.findLast((each) => statuses.includes(each)) ?? 'CONCERNS';

function statusOf({ status, threshold, evidence }: Assessment['findings'][number]): string {
  return evidence.length === 0 || (status === 'PASS' && !threshold) ? 'CONCERNS' : status;
}

export function assess(domains: Map<string, Assessment>): { status: string; summary: string[]; report: string } {
  const statuses = [...domains.values()].map(({ findings }) => worst(findings.map(statusOf)));
  const status = worst(statuses);
  const summary = [...domains.keys()].map((domain, index) => `${domain}: ${statuses[index]}`);
  const sections = [...domains].map(([domain, { findings }]) => {
    const rows = findings.map((each) => [
      ...[code(each.criterion), statusOf(each), each.threshold ? citationText(each.threshold) : 'Unknown'],
      ...[each.evidence.map(citationText).join('; ') || 'None', prose(each.description)],
    ]);
    return `## ${domain}\n\n${table(['Criterion', 'Status', 'Threshold', 'Evidence', 'Notes'], rows)}`;
  });
  const risk = ['LOW', 'MEDIUM', 'HIGH'][GATE_STATUSES.indexOf(status)];
  const gate = ['```yaml\nnfr_assessment:', `overall_status: ${status}`, `overall_risk: ${risk}`, ...summary];
  return { status, summary, report: ['# NFR assessment', `${gate.join('\n  ')}\n\`\`\``, ...sections].join('\n\n') };
}
