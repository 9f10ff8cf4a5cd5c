// Reads docs/reference/finding-examples.md: its starting project, and the examples in its tables.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { checkout } from '../../support/project.js';

const page = fs.readFileSync(path.join(checkout, 'docs/reference/finding-examples.md'), 'utf8');

export const [PRODUCT, SPEC] = ['src/cart.ts', 'tests/cart.spec.ts'];
const blocks = Object.fromEntries([...page.matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs)].map((match) => match.slice(1)));
const [, imports, title, body] = /^(.*?)test\('(.+?)', async \(\) => \{(.*)\}\);/s.exec(blocks[SPEC]);

export const ROWS = page.split(/^## /m).flatMap((text) =>
  [...text.matchAll(/^\| `(.+?)` \| (.+) \| (.+) \|$/gm)].map(([, kind, flagged, accepted]) => ({
    section: text.split('\n', 1)[0],
    ...{ kind, flagged, accepted },
  })),
);

export const START = { product: blocks[PRODUCT], title, body, commits: [] };

const shardOf = (text) => {
  const [current, total] = text.split('/').map(Number);
  return { filters: [], shard: { current, total } };
};
const withAttempt = (run, fields) => ({
  ...run,
  executions: run.executions.map((each) => ({ ...each, attempts: [{ ...each.attempts[0], ...fields }] })),
});
const onCommit = (run, commit) => ({
  ...run,
  id: commit,
  git: { commit, folder: '', tracked: {}, untracked: {}, ignoredSources: [] },
});

/** What each phrase changes in the starting project. `_` is a piece of code. `evidence` rewrites one complete run. */
const PHRASES = {
  _: ([body]) => ({ body }),
  'spec _': ([spec]) => ({ spec }),
  'title _': ([title]) => ({ title }),
  'a new test _': ([newBody]) => ({ newBody }),
  'a copy of the spec in _': ([copy]) => ({ copy }),
  'one retry': () => ({ preamble: 'test.describe.configure({ retries: 1 });\n' }),
  "the product's _ becomes _": ([old, now]) => ({ product: START.product.replace(old, now) }),
  'the product and its test are new': () => ({ isNew: true }),
  'projects _ and _': (names) => ({ projects: names.map((name) => ({ name })) }),
  'the config greps _': ([regex]) => ({ projects: [{ grep: [{ regex, flags: '' }] }] }),
  'the only lane greps _': ([grep]) => ({ lane: { grep } }),
  'settings _': ([json]) => ({ settings: JSON.parse(json) }),
  'the story has _': ([criterion]) => ({ story: `## Acceptance Criteria\n\n- ${criterion}\n` }),
  'the baseline accepts _ for _': ([kind, name]) => ({ baseline: [{ kind, file: SPEC, titlePath: [name] }] }),
  'red mode': () => ({ policy: { mode: 'red', active: false } }),
  'commit _': ([subject], { commits }) => ({ commits: [...commits, subject] }),
  'mutant _ for _': ([replacement, original]) => ({ mutant: { original, replacement } }),
  'the tests use a remote server': () => ({ isRemote: true }),
  '_ is edited before the run': ([edited]) => ({ edited }),
  '_ is edited after the run': ([edited]) => ({ edited, ranBeforeEdit: true }),
  'it fails': () => ({ ending: () => 'failed' }),
  'only _ ran': ([name]) => ({ ending: (_, project) => (project === name ? 'passed' : undefined) }),
  'one run': () => ({}),
  'no run': () => ({ evidence: () => [] }),
  'a truncated evidence file': () => ({ evidence: () => [{ status: 'unreadable', path: 'run.json', reason: 'cut' }] }),
  'the run was killed': () => ({ evidence: (run) => [{ ...run, status: 'unfinished' }] }),
  'the run used the config _': ([configFile]) => ({ evidence: (run) => [{ ...run, configFile }] }),
  'the run used _': ([snapshotOption]) => ({ evidence: (run) => [{ ...run, snapshotOption }] }),
  'runs on the commits _ and _': (ids) => ({ evidence: (run) => ids.map((id) => onCommit(run, id)) }),
  'global teardown threw': () => ({
    evidence: (run) => [{ ...run, status: 'failed', errors: [{ message: 'Error' }] }],
  }),
  'Ctrl-C during the test': () => ({
    evidence: (run) => [{ ...withAttempt(run, { status: 'interrupted' }), status: 'interrupted' }],
  }),
  'only shard _ ran': ([shard]) => ({ evidence: (run) => [{ ...run, selection: shardOf(shard) }] }),
  'shards _ and _ ran': ([first, second]) => ({
    evidence: (run) => [
      { ...run, selection: shardOf(first) },
      { ...run, id: second, selection: shardOf(second), executions: [] },
    ],
  }),
  'a package registered the test _': ([name]) => ({
    evidence: (run) => [{ ...run, executions: [...run.executions, { ...run.executions[0], titlePath: [name] }] }],
  }),
};

/** The starting project, changed by each phrase of a table cell. */
export function exampleOf(cell: string) {
  const code = [...cell.matchAll(/`(.+?)`/g)].map((match) => match[1]);
  const example = { ...START };
  for (const phrase of cell.replace(/`.+?`/g, '_').split('; ')) {
    if (!PHRASES[phrase]) throw new Error(`No meaning is defined for "${phrase}".`);
    Object.assign(example, PHRASES[phrase](code.splice(0, phrase.split('_').length - 1), example));
  }
  return example;
}

export function specOf({ spec, preamble = '', title, body, newBody }) {
  const test = (name, code) => `test('${name}', async () => {\n${code}\n});\n`;
  return imports + preamble + (spec ?? test(title, body)) + (newBody ? test('is new', newBody) : '');
}

/** The flagged example must get the row's kind, and the accepted one no finding at all. */
export async function checkRow({ kind, flagged, accepted }, findingsOf) {
  const kindsOf = async (cell) => (await findingsOf(cell)).map((finding) => finding.kind);
  expect(await kindsOf(flagged)).toContain(kind);
  expect(await kindsOf(accepted)).toEqual([]);
}
