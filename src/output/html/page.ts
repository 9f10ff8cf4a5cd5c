import { hash } from 'node:crypto';
import { placeName } from '../../model/text/place-name.js';
import type { TracedCriterion, Verdict } from '../../model/verdict.js';
import { assertionLines } from '../red-scaffolds.js';
import type { Screen } from '../screen.js';
import { acceptedName, excludedName, formatNumber, placeWithProjects, resultSentence } from '../wording.js';
import { findingsSection } from './findings.js';
import { Markup, markup, preformatted } from './markup.js';
import { matrixSection } from './matrix.js';
import { MATRIX_SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** One page that needs no other file. Its policy lets it load nothing, and run only its own script. */
export function renderPage(verdict: Verdict, screen: Screen): string {
  const scriptHash = hash('sha256', MATRIX_SCRIPT, 'base64');
  // A verdict on the source alone has no results to show.
  const matrix = !verdict.static && matrixSection(verdict.tests);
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
${header(verdict)}
<main>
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

function header(verdict: Verdict): Markup {
  const { outcome, counts, notes } = verdict;
  const meter = markup`<meter aria-label="Tests proven" value="${String(counts.proven)}" max="${String(counts.owed)}"></meter>`;
  return markup`<header class="card ${outcome}">
<small>leafproof</small><h1>${outcome.toUpperCase()}</h1>
<p id="result">${resultSentence(verdict)}</p>
${notes.map((note) => markup`<p><b>Note:</b> ${note}</p>`)}
${!verdict.static && counts.owed > 0 && meter}
</header>`;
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
      markup`<div class="item">${placeWithProjects(scaffold)}${preformatted('detail', assertionLines(scaffold.assertion))}</div>`,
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
