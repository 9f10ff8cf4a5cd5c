// TEA's coverage gate, over the tests that a recorded run proves.
import path from 'node:path';
import { textIfPlain } from '../../host/files.js';
import type { Leaf } from '../../model/inventory.js';
import { fullTitle, leafKey, titleKey } from '../../model/leaf.js';
import { code, prose } from '../../model/markdown.js';
import type { Story, TestRow, Verdict } from '../../model/verdict.js';
import { type StoryLine, storyLines } from '../../project/story/lines.js';
import { KINDS } from '../../reconcile/kinds.js';
import { extractScope } from '../scope.js';
import { type VerifyOptions, verify } from '../verify.js';
import { table } from './artifacts.js';
import { type Citation, citationText } from './citations.js';

/** What an agent adds: tests that name no criterion but prove one, and advice on the gaps. */
export interface TraceAdvice {
  mappings?: { criterion: string; test: string; assertion: Citation }[];
  gaps?: { criterion: string; advice: string }[];
}

export type TraceFacts = { story: Story; verdict: Verdict; leaves: Leaf[]; lines: StoryLine[] };
type TraceReport = { status: string; summary: string[]; artifacts: Record<string, string | object> };
type CoverageRow = Record<'id' | 'text' | 'priority' | 'coverage', string> & { tests: string[] };

const PRIORITY = /(?<![\w/.-])P[0-3](?![\w/-])/g;
const priorityIn = (text: string): string | undefined => text.toUpperCase().match(PRIORITY)?.sort()[0];

export async function gatherTrace(root: string, story: Story, options: VerifyOptions): Promise<TraceFacts> {
  const [verdict, { leaves }] = await Promise.all([verify(options), extractScope({ ...options, checks: false })]);
  const lines = storyLines(textIfPlain(path.join(root, story.file))?.replace(/^\ufeff/, '') ?? '');
  return { story, verdict, leaves, lines };
}

export function unmappedTests({ tests, criteria = [] }: Verdict): string[] {
  const named = new Set(criteria.flatMap((criterion) => criterion.tests.map(leafKey)));
  return tests.filter((test) => !named.has(leafKey(test))).map(fullTitle);
}

export function coverageOf(
  { verdict, leaves, lines }: TraceFacts,
  mappings: TraceAdvice['mappings'] = [],
): CoverageRow[] {
  const { findings, accepted } = verdict;
  const isMeasured = !findings.some(({ kind }) => KINDS[kind].failure === 'could-not-measure');
  const faulted = new Set([...findings, ...accepted].map(({ file, titlePath = [] }) => titleKey({ file, titlePath })));
  const tags = new Map(leaves.map((leaf) => [leafKey(leaf), leaf.tags]));
  const states = (test: TestRow): string[] => Object.values(test.results);
  const isSound = (test: TestRow): boolean =>
    states(test).length > 0 && states(test).every((state) => state === 'passed') && !faulted.has(titleKey(test));
  return (verdict.criteria ?? []).map(({ id, text, line, tests: named }) => {
    const heading = lines.findLast(
      (each) => each.number < line && !each.id && ['heading', 'label'].includes(each.form),
    );
    const proofs = new Map(named.map((test) => [leafKey(test), test.proven]));
    const tests = verdict.tests.flatMap((test) => {
      const mapping = mappings.find((each) => each.criterion === id && each.test === fullTitle(test));
      const proven = proofs.get(leafKey(test)) ?? (mapping && isSound(test));
      return proven === undefined ? [] : { ...test, mapping, proven: proven && isMeasured };
    });
    const ofTests = named.flatMap((test) => [...test.titlePath, ...(tags.get(leafKey(test)) ?? [])]);
    const hasFailure = tests.some((test) => states(test).includes('failed'));
    return {
      id,
      text,
      priority: priorityIn(text) ?? priorityIn(heading?.text ?? '') ?? priorityIn(ofTests.join(' ')) ?? 'P1',
      coverage: tests.some(({ proven }) => proven) ? (hasFailure ? 'PARTIAL' : 'FULL') : 'NONE',
      tests: tests.map(({ mapping, proven, ...test }) => {
        const source = mapping ? `, mapped by the agent from ${citationText(mapping.assertion)}` : '';
        return `${code(fullTitle(test))} (${proven ? 'proven' : 'not proven'}${source})`;
      }),
    };
  });
}

function gateOf(rows: CoverageRow[]): { status: string; p0: number; p1: number; overall: number } {
  const percent = (group: CoverageRow[]): number => {
    const covered = group.filter(({ coverage }) => coverage === 'FULL').length;
    // Rounding must not hide one open P0 among hundreds.
    return covered === group.length ? 100 : Math.min(99, Math.round((100 * covered) / group.length));
  };
  const [p0 = 0, p1 = 0] = ['P0', 'P1'].map((level) => percent(rows.filter(({ priority }) => priority === level)));
  const overall = percent(rows);
  return { status: p0 < 100 || p1 < 80 || overall < 80 ? 'FAIL' : p1 < 90 ? 'CONCERNS' : 'PASS', p0, p1, overall };
}

export function traceGate(facts: TraceFacts, { mappings, gaps = [] }: TraceAdvice): TraceReport {
  const [story, verdict, rows] = [facts.story.file, facts.verdict, coverageOf(facts, mappings)];
  const { p0, p1, overall, status: computed } = gateOf(rows);
  // An agent's word is no evidence, so it can never be what makes a PASS.
  const restsOnAgent = computed === 'PASS' && gateOf(coverageOf(facts)).status !== 'PASS';
  const status = restsOnAgent ? 'CONCERNS' : computed;
  const open = rows.filter(({ coverage }) => coverage !== 'FULL');
  const summary = [
    `Covered: ${p0}% of P0, ${p1}% of P1, ${overall}% overall.`,
    ...(restsOnAgent ? ["That rests on the agent's mapping. Name each criterion in the title of its test."] : []),
    ...verdict.findings.filter(({ kind }) => KINDS[kind].failure === 'could-not-measure').map((each) => each.message),
    ...open.map(({ id, priority, coverage }) => `${id} (${priority}) has coverage ${coverage}.`),
  ];
  const cells = rows.map((row) => [row.id, row.priority, code(row.text), row.coverage, row.tests.join('; ')]);
  const matrix = [
    `# Traceability of ${code(story)}: ${status}`,
    summary.map((line) => `- ${prose(line)}`).join('\n'),
    table(['Criterion', 'Priority', 'Text', 'Coverage', 'Tests'], cells),
    ...gaps.map(({ criterion, advice }) => `The agent's advice on ${criterion}: ${prose(advice)}`),
  ];
  const decision = {
    schema_version: '0.1.0',
    target: { type: 'story', id: story },
    gate_status: status,
    rationale: summary.join(' '),
    p0_status: p0 === 100 ? 'MET' : 'NOT_MET',
    p1_status: p1 >= 90 ? 'MET' : p1 >= 80 ? 'PARTIAL' : 'NOT_MET',
    overall_status: overall >= 80 ? 'MET' : 'NOT_MET',
    critical_open: open.filter(({ priority }) => priority === 'P0').length,
    links: { trace_report_path: 'traceability-matrix.md' },
  };
  return {
    status,
    summary,
    artifacts: { 'traceability-matrix.md': matrix.join('\n\n'), 'gate-decision.json': decision },
  };
}
