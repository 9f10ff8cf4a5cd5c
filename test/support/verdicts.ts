export const place = { file: 'tests/cart.spec.ts', line: 3, column: 7, titlePath: ['cart', 'adds'] };
export const finding = (fields = {}) => ({
  kind: 'not-run',
  severity: 'error',
  ...place,
  message: 'Test has no result',
  remedy: 'Run it.',
  ...fields,
});
export const counts = { owed: 4, proven: 3, executions: 3, waived: 0, excluded: 0 };
export const verdict = (findings, fields = {}) => ({
  outcome: 'failed',
  failure: 'not-proven',
  counts,
  findings,
  tests: [],
  accepted: [],
  excluded: [],
  notes: [],
  ...fields,
});

/** A verdict with `text` in every field that users' text can reach. */
export function verdictSaying(text) {
  const named = { ...place, file: text, line: 1, titlePath: [text], projects: [text] };
  return verdict([finding({ ...named, message: text, cause: text, detail: text, remedy: text })], {
    tests: [{ ...named, results: { [text]: 'failed' } }],
    accepted: [{ kind: 'skipped', ...named, reason: text }],
    scaffolds: [{ ...named, assertion: text }],
    criteria: [{ id: 'AC-1', text, tests: [{ ...named, proven: true }] }],
    excluded: [{ file: text, reason: text }],
    notes: [text],
  });
}
