import path from 'node:path';
import { formatNumber, inertLine, shorten } from '../model/text.js';
import type { Finding, FindingKind, Verdict } from '../model/verdict.js';
import { detailLines, haveOwnDetails, pointsAtCode } from './excerpt.js';
import type { Screen } from './screen.js';
import { type FindingGroup, groupFindings, groupTitle, moreFindings, placeWithProjects } from './wording.js';

/** GitHub shows 10 errors and 10 warnings of a step, and cuts a message at 4,096 characters. */
const MAX_ANNOTATIONS = 10;
const MAX_PART_LENGTH = 1300;
const MAX_PLACES = 5;

/** The fault is in the run, so a mark on each test would only bury the others. */
const RUN_FAULTS: FindingKind[] = ['not-run', 'missing-shard', 'interrupted'];

/** Workflow commands that GitHub Actions shows as annotations. */
export function renderAnnotations({ findings }: Verdict, screen: Screen, folder: string): string {
  const groups = groupFindings(findings);
  return (['error', 'warning'] as const)
    .flatMap((severity) => {
      const own = groups.filter((group) => group.severity === severity);
      if (own.length <= MAX_ANNOTATIONS) return spread(own).map((group) => annotation(group, screen, folder));
      const shown = own.slice(0, MAX_ANNOTATIONS - 1);
      const hidden = own.slice(shown.length).flatMap((group) => group.findings);
      return [
        ...shown.map((group) => annotation(group, screen, folder)),
        command(severity, { title: `leafproof: ${formatNumber(hidden.length)} more` }, moreFindings(hidden)),
      ];
    })
    .join('');
}

/** While annotations are to spare, a finding gets its own, at its own line. */
function spread(groups: FindingGroup[]): FindingGroup[] {
  let spare = MAX_ANNOTATIONS - groups.length;
  return groups.flatMap((group) => {
    const count = RUN_FAULTS.includes(group.kind) ? 0 : Math.min(spare, group.findings.length - 1);
    spare -= count;
    const singles = group.findings.slice(0, count).map((finding) => [finding]);
    return [...singles, group.findings.slice(count)].map((findings) => ({ ...group, findings }));
  });
}

function annotation(group: FindingGroup, screen: Screen, folder: string): string {
  const { findings, cause, remedy } = group;
  const first = findings[0] as Finding;
  const places = findings.slice(0, MAX_PLACES).map((finding) => inertLine(placeWithProjects(finding)));
  const parts = [
    places.join('\n'),
    findings.length > MAX_PLACES && moreFindings(findings.slice(MAX_PLACES)),
    !haveOwnDetails(findings) && detailLines(first, screen).join('\n'),
    [...(cause ? [`Cause: ${cause}`] : []), `Remedy: ${remedy}`].map(inertLine).join('\n'),
  ];
  const properties = {
    file: inertLine(path.posix.join(folder, first.declaredIn ?? first.file)),
    ...(pointsAtCode(first) && { line: first.line, col: first.column }),
    title: `leafproof ${group.kind}: ${groupTitle(group)}`,
  };
  const message = parts.flatMap((part) => (part ? [shorten(part, MAX_PART_LENGTH)] : [])).join('\n');
  return command(group.severity, properties, message);
}

function command(name: string, properties: Record<string, string | number>, message: string): string {
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${pairs.join(',')}::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}
