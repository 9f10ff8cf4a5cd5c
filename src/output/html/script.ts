/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

export const ROW_HEIGHT = 44;

export interface MatrixData {
  states: [name: string, label: string][];
  projects: string[];
  /** A cell is an index into the states, or -1 where the project does not owe the test. */
  rows: [title: string, place: string, cells: number[]][];
}

/**
 * Runs in the page. It draws only the rows in view, and adds users' text only as text nodes.
 * The page gets this function's source, so it may use nothing outside itself. That rules out `?.` and `??`,
 * which the CommonJS build turns into calls of helpers.
 */
function showMatrix(rowHeight: number): void {
  const ROWS_DRAWN = 60;
  const ROWS_ABOVE = 10;
  const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
  const matrix = byId('matrix');
  const projectChoice = byId<HTMLSelectElement>('project');
  const search = byId<HTMLInputElement>('search');

  const { states, projects, rows }: MatrixData = JSON.parse(byId<HTMLScriptElement>('data').text);
  const gravest = (cells: number[]): number => Math.min(states.length, ...cells.filter((state) => state >= 0));
  const tests = rows
    .map(([title, place, cells]) => ({ title, place, cells, rank: gravest(cells), name: `${place} › ${title}` }))
    .sort((a, b) => a.rank - b.rank);
  const chosenStates = new Set<number>();
  let columns: number[] = [];
  let matches = tests;

  function element(tag: string, className: string, role: string, ...children: (Node | string)[]): HTMLElement {
    const node = Object.assign(document.createElement(tag), { className });
    if (role) node.setAttribute('role', role);
    node.append(...children);
    return node;
  }

  function cellOf(index = -1): HTMLElement {
    const state = states[index];
    if (state) return element('div', 'cell', 'cell', element('span', `tag ${state[0]}`, '', state[1]));
    return Object.assign(element('div', 'cell', 'cell', '·'), { title: 'Not owed in this project' });
  }

  function rowOf({ title, place, cells, name }: (typeof tests)[number], index: number): HTMLElement {
    const header = element('div', 'name', 'rowheader', element('div', '', '', title), element('code', '', '', place));
    header.title = name;
    const row = element('div', 'row', 'row', header, ...columns.map((column) => cellOf(cells[column])));
    row.ariaRowIndex = String(index + 2);
    row.style.top = `${index * rowHeight}px`;
    return row;
  }

  function headerOf(project = ''): HTMLElement {
    return Object.assign(element('div', 'cell', 'columnheader', project), { title: project });
  }

  function draw(): void {
    const first = Math.max(0, Math.floor(matrix.scrollTop / rowHeight) - ROWS_ABOVE);
    const inView = matches.slice(first, first + ROWS_DRAWN);
    byId('rows').replaceChildren(...inView.map((test, index) => rowOf(test, first + index)));
  }

  function applyFilters(): void {
    const words = search.value.toLowerCase().split(' ');
    columns = projectChoice.value ? [Number(projectChoice.value)] : [...projects.keys()];
    const has = (cells: number[], state: number): boolean => columns.some((column) => cells[column] === state);
    const found = tests
      .filter(({ cells }) => !projectChoice.value || !has(cells, -1))
      .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
    const wanted = [...chosenStates];
    matches = wanted.length > 0 ? found.filter(({ cells }) => wanted.some((state) => has(cells, state))) : found;

    const sizeOf = (list: unknown[]): string => list.length.toLocaleString('en');
    for (const { state, count } of buttons) count.textContent = sizeOf(found.filter(({ cells }) => has(cells, state)));
    byId('shown').textContent = `${sizeOf(matches)} of ${sizeOf(tests)} tests`;
    const headers = columns.map((column) => headerOf(projects[column]));
    byId('columns').replaceChildren(element('div', 'name', 'columnheader', 'Test'), ...headers);
    byId('rows').style.height = `${Math.max(matches.length, 1) * rowHeight}px`;
    matrix.style.setProperty('--columns', String(columns.length));
    matrix.ariaRowCount = String(matches.length + 1);
    matrix.scrollTop = 0;
    draw();
  }

  const buttons = states.flatMap(([name, label], state) => {
    if (!tests.some(({ cells }) => cells.includes(state))) return [];
    const count = element('b', '', '');
    const button = element('button', `tag ${name}`, '', `${label} `, count);
    button.ariaPressed = 'false';
    button.onclick = (): void => {
      if (!chosenStates.delete(state)) chosenStates.add(state);
      button.ariaPressed = String(chosenStates.has(state));
      applyFilters();
    };
    byId('states').append(button);
    return [{ state, count }];
  });
  projectChoice.append(...projects.map((name, column) => new Option(name, String(column))));
  projectChoice.onchange = applyFilters;
  search.oninput = applyFilters;
  matrix.onscroll = draw;
  applyFilters();
}

export const MATRIX_SCRIPT = `(${showMatrix})(${ROW_HEIGHT});`;
