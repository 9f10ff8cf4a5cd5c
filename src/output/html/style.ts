import { GATE_COLUMNS } from '../gate-table.js';

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1217); --card: light-dark(#fff, #181c23); --line: light-dark(#dde1e7, #2c333e);
  --text: light-dark(#1c2330, #e3e8ef); --dim: light-dark(#5b6574, #98a3b3);
  --bad: light-dark(#bd2130, #ff8589); --warn: light-dark(#855a00, #e9b949);
  --good: light-dark(#14733a, #5bd18a);
  --mono: 12.5px/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
.failed, .error, .not-proven { --tone: var(--bad) }
.warning, .tolerated { --tone: var(--warn) }
.pass, .passed, .proven, .red, .red-verified { --tone: var(--good) }
.skipped, .support { --tone: var(--dim) }

* { box-sizing: border-box }
body { max-width: 1160px; margin: 0 auto; padding: 28px 20px 48px; background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 28px; line-height: 1.25; color: var(--tone) }
h2 { margin: 30px 0 10px; font-size: 17px }
code, pre, .item { font: var(--mono) }
code, dt, output, small, th { color: var(--dim) }
pre { max-height: 420px; margin: 8px 0 2px; padding: 10px 12px; overflow: auto; border-radius: 6px; background: var(--page); tab-size: 2 }
summary, button { cursor: pointer }
.card { margin-bottom: 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.tag { padding: 2px 9px; border-radius: 20px; font-size: 12.5px; white-space: nowrap; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 12%, transparent) }

header.card { padding: 18px 22px; border-left: 5px solid var(--tone) }
header p { margin: 4px 0 0 }
.measure { display: grid; grid-template-columns: 15em 1fr; gap: 0 12px; align-items: center; margin-top: 8px }
#result { font-size: 16px }
meter { display: block; width: 100%; height: 16px }
meter::-webkit-meter-bar { border: 0; background: var(--line) }
meter::-webkit-meter-optimum-value { background: var(--good) }

.card > summary { padding: 11px 16px }
.card > summary b { margin: 0 6px }
.card > pre { margin: 0 16px 14px }
dl { display: grid; grid-template-columns: fit-content(60%) 1fr; gap: 4px 14px; margin: 0; padding: 0 16px 12px }
dd { margin: 0 }
.item { margin: 0; padding: 8px 16px; border-top: 1px solid var(--line) }
.item:first-child { border: 0 }
table { width: 100%; border-collapse: collapse }
th, td { padding: 8px 16px; text-align: left; vertical-align: top }
td { border-top: 1px solid var(--line) }
td:first-child { white-space: nowrap; font-weight: 600 }
td p { margin: 0 0 4px }

.controls, #states { display: flex; flex-wrap: wrap; gap: 8px; align-items: center }
.controls { margin-bottom: 10px }
input, select { max-width: 100%; height: 34px; padding: 0 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit }
input { width: 260px }
button.tag { padding: 5px 11px; border: 0; font-family: inherit }
button[aria-pressed=true] { background: var(--tone); color: var(--card) }
output { margin-left: auto }

#matrix { --height: 48px; max-height: min(75vh, 1600px); overflow: auto; overflow-anchor: none; scroll-padding-top: 72px }
#columns, #rows { min-width: calc(500px + var(--columns) * 110px) }
#columns { position: sticky; top: 0; z-index: 1; min-height: 40px; font-weight: 600 }
#rows { position: relative; height: calc(var(--rows) * var(--height)) }
#rows:empty::after { content: 'No test matches.'; padding: 0 16px; line-height: var(--height); color: var(--dim) }
#rows .row { position: absolute; top: calc(var(--index) * var(--height)); width: 100%; height: var(--height); cursor: pointer }
#rows .row:hover { background: var(--page) }
.row { display: flex; align-items: center; border-bottom: 1px solid var(--line); background: var(--card) }
.name { position: sticky; left: 0; flex: 1; min-width: 0; padding: 0 16px; line-height: 1.25; background: inherit }
.name button { padding: 0; border: 0; background: none; color: inherit; font: inherit }
.name code { font-size: 11.5px; line-height: 1.3 }
.clipped { display: flex; max-width: 100%; white-space: pre }
.clipped > *, .verdict small { overflow: hidden; text-overflow: ellipsis }
.clipped > :last-child { flex: none; max-width: 85%; direction: rtl }
.verdict { flex: none; width: 200px }
.verdict small { display: block; color: var(--tone); white-space: nowrap }
.cell { flex: none; width: 110px; padding: 4px; text-align: center; color: var(--dim); font-size: 12.5px; line-height: 1.25 }

dialog { width: 900px; padding: 18px 22px; color: inherit }
dialog.card { margin: auto }
dialog::backdrop { background: #0009 }
dialog form { float: right; margin-left: 12px }
dialog h2, dialog p { margin: 0 0 6px }
dialog h3 { margin: 16px 0 6px; color: var(--tone); font-size: 15px }
dialog dl { padding: 6px 0 0 }
dialog pre { max-height: none }
#skip:not(:focus) { position: absolute; top: -40px }
.source { padding: 0 }
.source > * { display: block; width: max-content; min-width: 100%; padding: 0 12px }
.source mark { color: var(--tone); background: color-mix(in srgb, var(--tone) 10%, transparent) }

/* A phone has no room for a column for each project, so the test's dialog has those results. */
@media (max-width: 640px) {
  body { padding: 12px 10px }
  dialog, header.card { padding: 14px }
  input, select { width: 100% }
  .measure { grid-template-columns: 1fr }
  .source > * { width: auto; white-space: pre-wrap }
  #matrix { --height: 68px }
  #columns, #rows { min-width: 0 }
  #columns, .cell { display: none }
  .row { flex-direction: column; align-items: stretch; justify-content: center; gap: 3px; padding: 0 12px }
  .name { flex: none; padding: 0 }
  .verdict { display: flex; gap: 8px; align-items: center; width: auto }
  .verdict .tag { padding-block: 0 }
  tr { display: block; padding: 8px 0 }
  tr + tr { border-top: 1px solid var(--line) }
  th, td { display: block; padding: 2px 14px; border: 0 }
  tr:first-child { display: none }
  tr:nth-child(2) { border: 0 }
  #gate td:nth-child(2)::before { content: '${GATE_COLUMNS[1]}: '; color: var(--dim) }
  #gate td:nth-child(3)::before { content: '${GATE_COLUMNS[2]}: '; color: var(--dim) }
}
`;
