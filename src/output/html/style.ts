import { ROW_HEIGHT } from './script.js';

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1217); --card: light-dark(#fff, #181c23); --line: light-dark(#dde1e7, #2c333e);
  --text: light-dark(#1c2330, #e3e8ef); --dim: light-dark(#5b6574, #98a3b3);
  --bad: light-dark(#bd2130, #ff8589); --warn: light-dark(#855a00, #e9b949);
  --good: light-dark(#14733a, #5bd18a); --absent: light-dark(#6d3fc4, #c0a3ff);
  --mono: 12.5px/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
.failed, .error { --tone: var(--bad) }
.flaky, .warning { --tone: var(--warn) }
.pass, .passed, .red, .red-verified { --tone: var(--good) }
.not-run { --tone: var(--absent) }
.skipped { --tone: var(--dim) }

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
#result { font-size: 16px }
meter { display: block; width: 100%; height: 16px; margin-top: 12px }
meter::-webkit-meter-bar { border: 0; background: var(--line) }
meter::-webkit-meter-optimum-value { background: var(--good) }

.card > summary { padding: 11px 16px }
.card > summary b { margin: 0 6px }
.card > pre { margin: 0 16px 14px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; margin: 0; padding: 0 16px 12px }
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

#matrix { max-height: min(75vh, 1600px); overflow: auto; overflow-anchor: none }
#columns, #rows { min-width: calc(300px + var(--columns) * 116px) }
#columns { position: sticky; top: 0; z-index: 1; font-weight: 600 }
#rows { position: relative }
#rows:empty::after { content: 'No test matches.'; padding: 0 16px; line-height: ${ROW_HEIGHT}px; color: var(--dim) }
#rows .row { position: absolute; width: 100% }
#rows .row:hover { background: var(--page) }
.row { display: flex; align-items: center; height: ${ROW_HEIGHT}px; border-bottom: 1px solid var(--line); background: var(--card) }
.name { position: sticky; left: 0; flex: 1; min-width: 0; padding: 0 16px; line-height: 1.25; background: inherit }
.name code { display: block; font-size: 11.5px; line-height: 1.3 }
.name > *, .cell { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.cell { width: 116px; padding: 4px; text-align: center; color: var(--dim) }
`;
