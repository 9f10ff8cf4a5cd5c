import { inertLines } from '../../model/text/inert.js';
import type { Finding } from '../../model/verdict.js';
import { indent } from '../blocks.js';
import { frameOf, haveOwnDetails } from '../excerpt.js';
import { type FindingGroup, groupFindings } from '../groups.js';
import type { Screen } from '../screen.js';
import { formatNumber, groupTitle, placeWithProjects } from '../wording.js';
import { type Markup, markup, preformatted } from './markup.js';

const MAX_OPEN_GROUPS = 10;
const MAX_ITEMS = 5;
const MAX_EXPLAINED_ITEMS = 50;

export function findingsSection(findings: Finding[], screen: Screen): Markup | false {
  const groups = groupFindings(findings).map((group, index) => groupCard(group, index < MAX_OPEN_GROUPS, screen));
  return groups.length > 0 && markup`<section id="findings"><h2>Findings</h2>${groups}</section>`;
}

function groupCard(group: FindingGroup, open: boolean, screen: Screen): Markup {
  const { findings, severity, kind, cause, remedy } = group;
  const shown = findings.slice(0, haveOwnDetails(findings) ? MAX_EXPLAINED_ITEMS : MAX_ITEMS);
  return markup`
<details class="card ${severity}" ${open && severity === 'error' && 'open'}>
<summary><span class="tag">${severity}</span> <b>${groupTitle(group)}</b> <code>${kind}</code></summary>
<dl>${cause && markup`<dt>Cause</dt><dd>${cause}</dd>`}<dt>Remedy</dt><dd>${remedy}</dd></dl>
${shown.map((finding, index) => item(finding, index === 0, screen))}${rest(findings.slice(shown.length))}
</details>`;
}

function item(finding: Finding, open: boolean, screen: Screen): Markup {
  const name = placeWithProjects(finding);
  const body = [preformatted('frame', frameOf(finding, screen)), preformatted('detail', detailOf(finding))];
  if (!body.some(Boolean)) return markup`<p class="item">${name}</p>`;
  return markup`<details class="item" ${open && 'open'}><summary>${name}</summary>${body}</details>`;
}

/** One closed block of text costs the browser almost nothing, however many findings it holds. */
function rest(findings: Finding[]): Markup | false {
  if (findings.length === 0) return false;
  const lines = findings.flatMap((finding) => [placeWithProjects(finding), ...indent(detailOf(finding))]);
  return markup`<details class="item"><summary>… and ${formatNumber(findings.length)} more</summary>${preformatted('detail', lines)}</details>`;
}

function detailOf({ detail }: Finding): string[] {
  return detail ? inertLines(detail) : [];
}
