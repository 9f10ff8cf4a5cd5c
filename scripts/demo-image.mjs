// Draws the pictures in docs/images from the demo's real output. Build first.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [7.8, 18, 18];
const COLORS = { 31: '#ff7b72', 32: '#56d364', 33: '#e3b341', 35: '#d2a8ff', 36: '#56d4dd', 90: '#8b949e' };

function applyCode(style, code) {
  if (code === '0') return {};
  if (code === '1') return { ...style, 'font-weight': 'bold' };
  if (code === '2') return { ...style, 'fill-opacity': 0.65 };
  if (code === '22') return { fill: style.fill };
  return { ...style, fill: COLORS[code] };
}

function drawLine(line, row) {
  let style = {};
  let spans = '';
  for (const piece of line.split('\x1b')) {
    const [, code, text] = /^(?:\[(\d+)m)?(.*)$/.exec(piece);
    if (code) style = applyCode(style, code);
    const attributes = Object.entries(style).map(([name, value]) => (value ? ` ${name}="${value}"` : ''));
    if (text) spans += `<tspan${attributes.join('')}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</tspan>`;
  }
  return `<text x="${MARGIN}" y="${MARGIN + (row + 0.75) * LINE_HEIGHT}" xml:space="preserve">${spans}</text>`;
}

/** Breaks a long line at a space, so that the picture stays readable at the width of a page. */
function wrap(line) {
  if (stripVTControlCharacters(line).length <= 125) return [line];
  const space = line.lastIndexOf(' ', 120);
  return [line.slice(0, space), ` ${line.slice(space)}`];
}

function drawPicture(title, lines) {
  const columns = Math.max(...lines.map((line) => stripVTControlCharacters(line).length));
  const [width, height] = [Math.ceil(columns * CELL_WIDTH) + 2 * MARGIN, lines.length * LINE_HEIGHT + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${title}</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g fill="#e6edf3" font-size="13" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">
${lines.map(drawLine).join('\n')}
</g>
</svg>
`;
}

const demo = fileURLToPath(new URL('demo.mjs', import.meta.url));
const env = { ...process.env, FORCE_COLOR: '1', NO_COLOR: undefined, CI: undefined };
const output = execFileSync(process.execPath, [demo], { env, encoding: 'utf8' });
const verdicts = output.match(/^\$ npx leafproof .*?(?=\n\(leafproof exited)/gms);
for (const [index, name] of ['tests', 'assertions', 'mutate', 'gate'].entries()) {
  const lines = verdicts[index].split('\n').flatMap(wrap);
  fs.writeFileSync(new URL(`../docs/images/${name}.svg`, import.meta.url), drawPicture(lines[0], lines));
}
