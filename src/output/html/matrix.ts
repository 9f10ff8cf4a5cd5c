import { placeName } from '../../model/leaf.js';
import { inertJson, inertLine } from '../../model/text.js';
import type { ResultState, TestRow } from '../../model/verdict.js';
import { projectName } from '../wording.js';
import { Markup, markup } from './markup.js';
import type { MatrixData } from './script.js';

/** The gravest first, which is also the order of the rows. */
const STATES: Record<ResultState, string> = {
  failed: '✗ failed',
  'not-run': '○ not run',
  flaky: '↻ flaky',
  skipped: '– skipped',
  red: '● red',
  passed: '✓ passed',
};

/** The tests × projects matrix: its data and an empty frame, which the page's script fills. */
export function matrixSection(tests: TestRow[]): Markup | false {
  if (tests.length === 0) return false;
  const projects = [...new Set(tests.flatMap(({ results }) => Object.keys(results)))];
  const states = Object.keys(STATES);
  const rows = tests.map((test): MatrixData['rows'][number] => {
    const results = new Map(Object.entries(test.results));
    return [
      inertLine(test.titlePath.join(' › ')),
      inertLine(placeName({ ...test, titlePath: [] })),
      projects.map((project) => states.indexOf(results.get(project) ?? '')),
    ];
  });
  const data: MatrixData = { states: Object.entries(STATES), projects: projects.map(projectName).map(inertLine), rows };
  return markup`
<section id="tests"><h2>Tests</h2>
<div class="controls">
<input id="search" type="search" placeholder="Search titles and files" aria-label="Search titles and files">
<select id="project" aria-label="Project"><option value="">All projects</option></select>
<div id="states" role="group" aria-label="States"></div>
<output id="shown"></output>
</div>
<div id="matrix" class="card" role="table" aria-label="Tests by project" tabindex="0">
<div id="columns" class="row" role="row"></div><div id="rows" role="rowgroup"></div>
</div>
<noscript>The matrix needs JavaScript.</noscript>
<script id="data" type="application/json">${new Markup(inertJson(data))}</script>
</section>`;
}
