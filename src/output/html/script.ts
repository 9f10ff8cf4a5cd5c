/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/** A finding, a baseline entry or a scaffold's failure, as the dialog of its test shows it. */
export interface Remark {
  tone: string;
  heading: string;
  lines: string[];
  /** Code frames and errors. */
  blocks: string[];
}

export interface MatrixRow {
  /** The file and titles, without a position: what the search reads and the URL holds. */
  name: string;
  title: string;
  place: string;
  standing: string;
  /** Each project's result, or '' where it does not owe the test. */
  cells: string[];
  remarks: Remark[];
}

export interface MatrixData {
  labels: Record<string, string>;
  projects: string[];
  rows: MatrixRow[];
}

/**
 * Runs in the page. It draws only the rows in view, adds users' text only as text nodes, and keeps its state in the URL.
 * The page gets this function's source, so it may use nothing outside itself. That rules out `?.` and `??`,
 * which the CommonJS build turns into calls of helpers.
 */
function showMatrix(): void {
  const ROWS_DRAWN = 60;
  const ROWS_ABOVE = 10;
  const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
  const matrix = byId('matrix');
  const projectChoice = byId<HTMLSelectElement>('project');
  const search = byId<HTMLInputElement>('search');
  const dialog = byId<HTMLDialogElement>('test');
  const { labels, projects, rows }: MatrixData = JSON.parse(byId<HTMLScriptElement>('data').text);
  const state = (name: string): string => new URLSearchParams(location.hash.slice(1)).get(name) || '';
  const drawn = new Map<MatrixRow, HTMLElement>();
  let filters: string | undefined;
  let columns: number[] = [];
  let matches = rows;

  function change(name: string, value: string, how: 'pushState' | 'replaceState' = 'pushState'): void {
    const next = new URLSearchParams(location.hash.slice(1));
    if (value) next.set(name, value);
    else next.delete(name);
    history[how](null, '', `${location.href.split('#')[0]}#${next}`);
    showState();
  }

  function element(tag: string, className: string, role: string, ...children: (Node | string)[]): HTMLElement {
    const node = Object.assign(document.createElement(tag), { className });
    if (role) node.setAttribute('role', role);
    node.append(...children);
    return node;
  }

  const plain = (tag: string, ...children: (Node | string)[]): HTMLElement => element(tag, '', '', ...children);
  const tagOf = ({ standing }: MatrixRow): HTMLElement => element('span', `tag ${standing}`, '', `${labels[standing]}`);

  /** Loses its middle when it is too long, since the end is what tells similar names apart. */
  function clipped(tag: string, text: string): HTMLElement {
    const letters = [...text];
    const end = letters.splice(-Math.min(18, Math.ceil(letters.length / 2))).join('');
    const parts = [letters.join(''), end].map((part) => plain('span', plain('bdi', part)));
    return Object.assign(element(tag, 'clipped', '', ...parts), { title: text });
  }

  function rowOf(test: MatrixRow, index: number): HTMLElement {
    const reason = test.remarks.slice(0, 1).map(({ tone, heading }) => element('small', tone, '', heading));
    const name = element('div', 'name', 'rowheader', clipped('button', test.title), clipped('code', test.place));
    const verdict = element('div', 'verdict', 'cell', tagOf(test), ...reason);
    const cells = columns.map((column) => element('div', 'cell', 'cell', test.cells[column] || '–'));
    const row = element('div', 'row', 'row', name, verdict, ...cells);
    row.ariaRowIndex = String(index + 2);
    row.style.setProperty('--index', String(index));
    row.onclick = (): void => change('test', test.name);
    return row;
  }

  /** A row that stays in view keeps its element, and so the keyboard's focus. */
  function draw(): void {
    const body = byId('rows');
    const first = Math.max(0, Math.floor((matrix.scrollTop / body.offsetHeight) * matches.length) - ROWS_ABOVE);
    const inView = matches.slice(first, first + ROWS_DRAWN);
    for (const [test, row] of drawn) if (!inView.includes(test) && drawn.delete(test)) row.remove();
    inView.forEach((test, index) => {
      if (!drawn.has(test)) drawn.set(test, body.insertBefore(rowOf(test, first + index), body.children.item(index)));
    });
  }

  function applyFilters(): void {
    const words = state('q').toLowerCase().split(' ');
    const [project, wanted] = [projects.indexOf(state('project')), state('show')];
    columns = project >= 0 ? [project] : [...projects.keys()];
    const found = rows
      .filter(({ cells }) => project < 0 || cells[project])
      .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
    matches = found.filter(({ standing }) => !wanted || standing === wanted);

    const sizeOf = (list: unknown[]): string => list.length.toLocaleString('en');
    for (const button of buttons) {
      button.textContent = `${labels[button.name]} ${sizeOf(found.filter(({ standing }) => standing === button.name))}`;
      button.ariaPressed = String(button.name === wanted);
    }
    search.value = state('q');
    projectChoice.selectedIndex = project + 1;
    byId('shown').textContent = `${sizeOf(matches)} of ${sizeOf(rows)} tests`;
    byId('columns').replaceChildren(
      element('div', 'name', 'columnheader', 'Test'),
      element('div', 'verdict', 'columnheader', 'Verdict'),
      ...columns.map((column) => element('div', 'cell', 'columnheader', `${projects[column]}`)),
    );
    matrix.style.setProperty('--columns', String(columns.length));
    matrix.style.setProperty('--rows', String(Math.max(matches.length, 1)));
    matrix.ariaRowCount = String(matches.length + 1);
    matrix.scrollTop = 0;
    drawn.clear();
    byId('rows').replaceChildren();
    draw();
  }

  function showTest(test: MatrixRow): void {
    const results = projects.flatMap((project, column) =>
      test.cells[column] ? [plain('dt', project), plain('dd', `${test.cells[column]}`)] : [],
    );
    const remarks = test.remarks.flatMap(({ tone, heading, lines, blocks }) => [
      element('h3', tone, '', heading),
      ...lines.map((line) => plain('p', line)),
      ...blocks.filter(Boolean).map((block) => plain('pre', block)),
    ]);
    const title = Object.assign(plain('h2', test.title), { id: 'test-title' });
    const place = plain('p', tagOf(test), ' ', plain('code', test.place));
    byId('about').replaceChildren(title, place, plain('dl', ...results), ...remarks);
    if (!dialog.open) dialog.showModal();
  }

  function showState(): void {
    const [before, name] = [filters, state('test')];
    filters = JSON.stringify(['q', 'project', 'show'].map(state));
    if (filters !== before) applyFilters();
    const test = rows.find((row) => row.name === name);
    if (test) showTest(test);
    else dialog.close();
  }

  function goToSearch(event: Event): void {
    event.preventDefault();
    search.focus();
  }

  const buttons = Object.keys(labels)
    .filter((name) => rows.some(({ standing }) => standing === name))
    .map((name) => Object.assign(element('button', `tag ${name}`, ''), { name }));
  for (const button of buttons)
    button.onclick = (): void => change('show', button.name === state('show') ? '' : button.name);
  byId('states').append(...buttons);
  projectChoice.append(...projects.map((name) => new Option(name, name)));
  projectChoice.onchange = (): void => change('project', projectChoice.value);
  search.oninput = (): void => change('q', search.value, 'replaceState');
  dialog.onclose = (): void => {
    if (!dialog.open && state('test')) change('test', '', 'replaceState');
  };
  byId('skip').onclick = goToSearch;
  document.onkeydown = (event): void => {
    if (event.key === '/' && event.target !== search) goToSearch(event);
  };
  matrix.onscroll = draw;
  window.onpopstate = showState;
  showState();
}

export const MATRIX_SCRIPT = `(${showMatrix})();`;
