import { groupBy } from '../../model/collections.js';
import { fullTitle, placeName, titleKey } from '../../model/leaf.js';
import { inertJson, inertLine, inertLines } from '../../model/text.js';
import type { Finding, TestRow, Verdict } from '../../model/verdict.js';
import { frameOf } from '../excerpt.js';
import { scaffoldLines } from '../red-scaffolds.js';
import type { Screen } from '../screen.js';
import { acceptedName, groupTitle, placeWithProjects, projectName } from '../wording.js';
import { Markup, markup } from './markup.js';
import type { MatrixData, MatrixRow, Remark } from './script.js';

/** Each test has exactly one, so their counts add up. The gravest first, which is also the order of the rows. */
const STANDINGS = {
  'not-proven': ['✗ not proven', 'It is owed, and has an error.'],
  tolerated: ['! tolerated', 'It is not proven, but has no error: its finding is a warning, or was waived.'],
  proven: ['✓ proven', 'Its results hold up: it passed or, in a red check, failed on an assertion.'],
  support: ['· setup', 'A setup or teardown test, which a red or narrowed check does not count.'],
} as const;

/** Beyond this many rows with findings, the rest go without code frames, which take most of the time and bytes. */
const MAX_FRAMED_ROWS = 2000;

function remarkOn(finding: Finding, screen: Screen | undefined): Remark {
  const { severity, cause, remedy, detail } = finding;
  return {
    tone: severity,
    heading: groupTitle({ ...finding, findings: [finding] }),
    lines: [placeWithProjects({ ...finding, titlePath: [] }), cause && `Cause: ${cause}`, `Remedy: ${remedy}`].flatMap(
      (line) => (line ? inertLine(line) : []),
    ),
    blocks: [screen ? frameOf(finding, screen) : [], detail ? inertLines(detail) : []].map((lines) => lines.join('\n')),
  };
}

/** By titles, since a finding's position is that of the assertion. */
function lookUp<Item extends { file: string; titlePath?: string[] }>(items: Item[] = []): (test: TestRow) => Item[] {
  const byTest = groupBy(items, ({ file, titlePath }) => (titlePath ? [titleKey({ file, titlePath })] : []));
  return (test) => (byTest.size > 0 && byTest.get(titleKey(test))) || [];
}

function rowsOf(verdict: Verdict, projects: string[], screen: Screen): MatrixRow[] {
  const findingsOf = lookUp(verdict.findings);
  const scaffoldsOf = lookUp(verdict.scaffolds);
  const acceptedOf = lookUp(verdict.accepted);
  let framed = 0;
  const rows = verdict.tests.map((test): MatrixRow => {
    const findings = findingsOf(test).toSorted((a, b) => a.severity.localeCompare(b.severity));
    const hasError = findings[0]?.severity === 'error';
    const { proof = hasError ? 'not-proven' : 'proven' } = test;
    const isFramed = findings.length > 0 && ++framed <= MAX_FRAMED_ROWS;
    const results = new Map(Object.entries(test.results));
    const remarks: Remark[] = [
      ...findings.map((finding) => remarkOn(finding, isFramed ? screen : undefined)),
      ...acceptedOf(test).map((entry) => ({
        tone: 'warning',
        heading: 'Accepted by the baseline',
        lines: [inertLine(acceptedName(entry))],
        blocks: [],
      })),
      ...scaffoldsOf(test).map((scaffold) => ({
        tone: 'red',
        heading: 'Failed on an assertion',
        lines: [],
        blocks: [scaffoldLines(scaffold).join('\n')],
      })),
    ];
    return {
      name: inertLine(fullTitle(test)),
      title: inertLine(test.titlePath.join(' › ')),
      place: inertLine(placeName({ ...test, titlePath: [] })),
      standing: proof === 'not-proven' && !hasError ? 'tolerated' : proof,
      cells: projects.map((project) => results.get(project)?.replace('-', ' ') ?? ''),
      remarks,
    };
  });
  const order = Object.keys(STANDINGS);
  const hasTone = ({ remarks }: MatrixRow, tone: string): number => Number(remarks[0]?.tone === tone);
  return rows.sort(
    (a, b) =>
      hasTone(b, 'error') - hasTone(a, 'error') ||
      order.indexOf(a.standing) - order.indexOf(b.standing) ||
      hasTone(b, 'warning') - hasTone(a, 'warning'),
  );
}

/** The tests × projects matrix: its data and an empty frame, which the page's script fills. */
export function matrixSection(verdict: Verdict, screen: Screen): Markup | false {
  if (verdict.tests.length === 0) return false;
  const projects = [...new Set(verdict.tests.flatMap(({ results }) => Object.keys(results)))];
  const standings = Object.entries(STANDINGS);
  const data: MatrixData = {
    labels: Object.fromEntries(standings.map(([name, [label]]) => [name, label])),
    projects: projects.map(projectName).map(inertLine),
    rows: rowsOf(verdict, projects, screen),
  };
  return markup`
<section id="tests"><h2>Tests</h2>
<div class="controls">
<input id="search" type="search" placeholder="Search titles and files ( / )" aria-label="Search titles and files" aria-keyshortcuts="/" autocomplete="off">
<select id="project" aria-label="Project" autocomplete="off"><option value="">All projects</option></select>
<div id="states" role="group" aria-label="Verdict"></div>
<output id="shown"></output>
</div>
<div id="matrix" class="card" role="table" aria-label="Tests by project" tabindex="0">
<div id="columns" class="row" role="row"></div><div id="rows" role="rowgroup"></div>
</div>
<details id="legend" class="card" open><summary><b>Legend</b></summary><dl>
${standings.map(([name, [label, meaning]]) => markup`<dt><span class="tag ${name}">${label}</span></dt><dd>${meaning}</dd>`)}
<dt>passed, failed…</dt><dd>The worst result in that project. A test can pass and prove nothing.</dd>
<dt>–</dt><dd>That project does not owe the test.</dd>
<dt>Keys</dt><dd><kbd>/</kbd> searches, <kbd>Enter</kbd> opens a test, and <kbd>Esc</kbd> closes it.</dd>
</dl></details>
<dialog id="test" class="card" aria-labelledby="test-title"><form method="dialog"><button class="tag skipped">Close</button></form><div id="about"></div></dialog>
<noscript>The matrix needs JavaScript.</noscript>
<script id="data" type="application/json">${new Markup(inertJson(data))}</script>
</section>`;
}
