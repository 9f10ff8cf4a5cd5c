import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reallyRegistered, sweep } from './generation.js';
import { EPILOGUE, PRELUDE, statements } from './language-grammar.js';
import { read } from './support.js';

// The `catch` keeps programs that throw in the comparison, and checks that the interpreter throws where Node does.
const programOf = (body) =>
  `let count = 0; ${PRELUDE}\ntry { (() => { ${body} })(); } catch { test('throws', f); }\n${EPILOGUE}`;

test('a generated program gives exactly the titles that Node registers, or is unresolved', () => {
  const counts = { exact: 0, unresolved: 0 };
  const property = fc.property(statements, (body) => {
    const program = programOf(body);
    const real = reallyRegistered(program);
    fc.pre(real !== undefined);
    const { leaves, unresolved } = read(program);
    const listed = leaves.map(({ titlePath }) => titlePath.join('>'));
    counts[unresolved.length === 0 ? 'exact' : 'unresolved']++;
    if (unresolved.length === 0) expect(listed).toEqual(real);
    else expect(real).toEqual(expect.arrayContaining(listed));
  });
  fc.assert(property, sweep(1000));
  expect(counts.exact).toBeGreaterThan(4 * counts.unresolved);
});
