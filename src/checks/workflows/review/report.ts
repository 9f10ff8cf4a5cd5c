import path from 'node:path';
import { code, codeBlock, prose } from '../../../model/markdown.js';
import { inertLine } from '../../../model/text.js';
import type { SourceReview } from './review.js';
import { RULES, type Score, scoreOf, type Violation } from './score.js';

function reviewReport({ files, unread }: SourceReview, { score, grade, recommendation, violations }: Score): string {
  const sections = violations.flatMap(({ file, line, row, severity, description, suggestion, code_snippet }) => [
    `### ${row} (${severity}): ${RULES[row]}`,
    `${code(`${file}:${line}`)}: ${prose([description, suggestion ?? []].flat().join(' '))}`,
    ...(code_snippet ? [codeBlock(code_snippet.split(/\r?\n/).map(inertLine)).join('\n')] : []),
  ]);
  const gaps = unread.map(({ file, reason }) => `- ${code(file)}: ${prose(reason)}`).join('\n');
  return `${[
    '# Test review',
    `**Quality Score**: ${score}/100 (${grade})`,
    `**Recommendation**: ${recommendation}`,
    ...(gaps ? ['## Not fully read', gaps] : []),
    ...(sections.length > 0 ? ['## Findings', ...sections] : []),
    '## Reviewed Files',
    files.map((file) => `- ${code(file)}`).join('\n'),
  ].join('\n\n')}\n`;
}

/** Scores leafproof's own findings together with those that workers `reported`. */
export function concludeReview(
  source: SourceReview,
  reported: (Violation & { snippet: string })[],
): { status: string; summary: string[]; artifacts: Record<string, string | object> } {
  const cited = reported.map(({ snippet, ...rest }) => ({
    ...rest,
    file: path.posix.normalize(rest.file),
    code_snippet: snippet,
  }));
  const result = scoreOf([...cited, ...source.violations]);
  const { files, unread } = source;
  if (unread.length > 0 && result.recommendation !== 'Block') result.recommendation = 'Request Changes';
  const summary = [
    ...result.violations.map(
      ({ file, line, row, description }) => `${file}:${line} ${row} ${RULES[row]}. ${description}`,
    ),
    ...unread.map(({ file, reason }) => `${file} was not fully read: ${reason}`),
    `Score ${result.score}/100, grade ${result.grade}.`,
  ];
  const artifacts = {
    'test-review.md': reviewReport(source, result),
    'test-review.json': { ...result, files, unread },
  };
  return { status: result.recommendation, summary, artifacts };
}
