export const ROW_HEIGHT = 44;

/**
 * Runs in the page. It draws only the rows in view, and sets users' text only through textContent.
 * A row's cells are indexes into the states, or -1 where the project does not owe the test.
 */
export const MATRIX_SCRIPT = `
const ROW_HEIGHT = ${ROW_HEIGHT};
const ROWS_DRAWN = 60;
const ROWS_ABOVE = 10;
const byId = (id) => document.getElementById(id);
const { states, projects, rows } = JSON.parse(byId('data').textContent);
const gravest = (cells) => Math.min(states.length, ...cells.filter((state) => state >= 0));
const tests = rows
  .map(([title, place, cells]) => ({ title, place, cells, rank: gravest(cells), text: (place + ' › ' + title).toLowerCase() }))
  .sort((a, b) => a.rank - b.rank);
const chosenStates = new Set();
let columns = [];
let matches = [];

function element(tag, className, role, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  if (role) node.setAttribute('role', role);
  node.append(...children);
  return node;
}

function cellOf(state) {
  const [name, label] = states[state] ?? [];
  if (name) return element('div', 'cell', 'cell', element('span', 'tag ' + name, '', label));
  return Object.assign(element('div', 'cell', 'cell', '·'), { title: 'Not owed in this project' });
}

function rowOf({ title, place, cells }, index) {
  const name = element('div', 'name', 'rowheader', element('div', '', '', title), element('code', '', '', place));
  name.title = place + ' › ' + title;
  const row = element('div', 'row', 'row', name, ...columns.map((column) => cellOf(cells[column])));
  row.setAttribute('aria-rowindex', index + 2);
  row.style.top = index * ROW_HEIGHT + 'px';
  return row;
}

function draw() {
  const first = Math.max(0, Math.floor(byId('matrix').scrollTop / ROW_HEIGHT) - ROWS_ABOVE);
  byId('rows').replaceChildren(...matches.slice(first, first + ROWS_DRAWN).map((test, index) => rowOf(test, first + index)));
}

function applyFilters() {
  const project = byId('project').value;
  const words = byId('search').value.toLowerCase().split(' ');
  columns = project ? [Number(project)] : [...projects.keys()];
  const has = ({ cells }, state) => columns.some((column) => cells[column] === state);
  const found = tests.filter(({ text, cells }) => (!project || cells[project] >= 0) && words.every((word) => text.includes(word)));
  const wanted = [...chosenStates];
  matches = wanted.length ? found.filter((test) => wanted.some((state) => has(test, state))) : found;

  for (const { state, count } of buttons) count.textContent = found.filter((test) => has(test, state)).length.toLocaleString('en');
  byId('shown').textContent = matches.length.toLocaleString('en') + ' of ' + tests.length.toLocaleString('en') + ' tests';
  const headers = columns.map((column) => Object.assign(element('div', 'cell', 'columnheader', projects[column]), { title: projects[column] }));
  byId('columns').replaceChildren(element('div', 'name', 'columnheader', 'Test'), ...headers);
  byId('rows').style.height = Math.max(matches.length, 1) * ROW_HEIGHT + 'px';
  byId('matrix').style.setProperty('--columns', columns.length);
  byId('matrix').setAttribute('aria-rowcount', matches.length + 1);
  byId('matrix').scrollTop = 0;
  draw();
}

const buttons = states.flatMap(([name, label], state) => {
  if (!tests.some(({ cells }) => cells.includes(state))) return [];
  const count = element('b', '', '');
  const button = element('button', 'tag ' + name, '', label + ' ', count);
  button.setAttribute('aria-pressed', false);
  button.onclick = () => {
    if (!chosenStates.delete(state)) chosenStates.add(state);
    button.setAttribute('aria-pressed', chosenStates.has(state));
    applyFilters();
  };
  byId('states').append(button);
  return [{ state, count }];
});
byId('project').append(...projects.map((name, column) => new Option(name, column)));
byId('project').onchange = byId('search').oninput = applyFilters;
byId('matrix').onscroll = draw;
applyFilters();
`;
