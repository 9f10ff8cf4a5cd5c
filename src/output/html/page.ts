import { hash } from 'node:crypto';
import { placeName } from '../../model/leaf.js';
import { formatNumber, inertLines } from '../../model/text.js';
import type { Finding, TracedCriterion, Verdict } from '../../model/verdict.js';
import { scoreOf } from '../../reconcile/rules/mutants.js';
import { indent } from '../blocks.js';
import { frameOf, haveOwnDetails } from '../excerpt.js';
import { GATE_COLUMNS, GATE_TITLE, gateRows, type Tone } from '../gate-table.js';
import { scaffoldLines } from '../red-scaffolds.js';
import type { Screen } from '../screen.js';
import {
  acceptedName,
  excludedName,
  type FindingGroup,
  groupFindings,
  groupTitle,
  placeWithProjects,
  resultSentence,
} from '../wording.js';
import { Markup, markup, preformatted } from './markup.js';
import { matrixSection } from './matrix.js';
import { mutantsSection } from './mutants.js';
import { MATRIX_SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** One page that needs no other file. Its policy lets it load nothing, and run only its own script. */
export function renderPage(verdict: Verdict, screen: Screen): string {
  const scriptHash = hash('sha256', MATRIX_SCRIPT, 'base64');
  // A verdict on the source alone has no results to show.
  const matrix = !verdict.static && matrixSection(verdict, screen);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>leafproof: ${verdict.outcome}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${matrix && markup`<a id="skip" href="#search">Skip to the search</a>`}
${header(verdict)}
<main>
${gateSection(verdict)}
${mutantsSection(verdict, screen)}
${findingsSection(verdict.findings, screen)}
${criteriaSection(verdict)}
${scaffoldsSection(verdict)}
${matrix}
${foldedList('Accepted by the baseline', verdict.accepted.map(acceptedName))}
${foldedList('Excluded on purpose', verdict.excluded.map(excludedName))}
</main>
${matrix && markup`<script type="module">${new Markup(MATRIX_SCRIPT)}</script>`}
</body>
</html>
`.source;
}

function meter(label: string, value = 0, total = 0): Markup | false {
  return (
    total > 0 &&
    markup`<label class="measure"><span><b>${formatNumber(value)}</b> of ${formatNumber(total)} ${label}</span><meter value="${String(value)}" max="${String(total)}"></meter></label>`
  );
}

function header(verdict: Verdict): Markup {
  const { outcome, counts, notes, mutants } = verdict;
  const { noticed, judged } = scoreOf(mutants ?? []);
  const meters = mutants
    ? meter('mutants noticed', noticed, judged)
    : [
        meter('tests proven', counts.proven, counts.owed),
        meter('assertions proven', counts.assertionsProven, counts.assertions),
      ];
  return markup`<header class="card ${outcome}">
<small>leafproof</small><h1>${outcome.toUpperCase()}</h1>
<p id="result">${resultSentence(verdict)}</p>
${notes.map((note) => markup`<p><b>Note:</b> ${note}</p>`)}
${!verdict.static && meters}
</header>`;
}

const TONE_CLASSES: Record<Tone, string> = { red: 'failed', yellow: 'warning', green: 'passed', dim: 'skipped' };

function gateSection(verdict: Verdict): Markup | false {
  const rows = gateRows(verdict).map(
    ({ meaning, tone, results, test, detail }) =>
      markup`<tr><td><span class="tag ${TONE_CLASSES[tone]}">${meaning}</span></td>${results.map((result) => markup`<td>${result}</td>`)}
<td><p><code>${test}</code></p>${detail}</td></tr>`,
  );
  return (
    rows.length > 0 &&
    markup`<section id="gate"><h2>${GATE_TITLE}</h2><div class="card"><table>
<tr>${GATE_COLUMNS.map((name) => markup`<th>${name}</th>`)}</tr>${rows}
</table></div></section>`
  );
}

function criteriaSection({ criteria }: Verdict): Markup | undefined {
  return (
    criteria &&
    markup`<section id="criteria"><h2>Acceptance criteria</h2><div class="card"><table>
<tr><th colspan="2">Criterion</th><th>Test</th></tr>${criteria.map(criterionRow)}
</table></div></section>`
  );
}

function criterionRow({ id, text, tests }: TracedCriterion): Markup {
  const cells = tests.map(
    (test) =>
      markup`<p><span class="tag ${test.proven ? 'passed' : 'failed'}">${test.proven ? '✓ proven' : '✗ not proven'}</span> <code>${placeName(test)}</code></p>`,
  );
  const none = markup`<span class="tag failed">✗ no test</span>`;
  return markup`<tr><td>${id}</td><td>${text}</td><td>${cells.length > 0 ? cells : none}</td></tr>`;
}

function scaffoldsSection({ scaffolds = [] }: Verdict): Markup | false {
  const items = scaffolds.map(
    (scaffold) =>
      markup`<div class="item">${placeWithProjects(scaffold)}${preformatted('detail', scaffoldLines(scaffold))}</div>`,
  );
  return (
    items.length > 0 && markup`<section id="scaffolds"><h2>Red scaffolds</h2><div class="card">${items}</div></section>`
  );
}

function foldedList(heading: string, names: string[]): Markup | false {
  return (
    names.length > 0 &&
    markup`<details class="card"><summary><b>${heading} (${formatNumber(names.length)})</b></summary>${preformatted('detail', names)}</details>`
  );
}

const MAX_OPEN_GROUPS = 10;
const MAX_ITEMS = 5;
const MAX_EXPLAINED_ITEMS = 50;

function findingsSection(findings: Finding[], screen: Screen): Markup | false {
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
