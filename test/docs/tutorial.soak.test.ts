import { expect, test } from 'vitest';
import { errorsOfDemo } from './demo.js';

test('the whole tutorial ends with the gate catching a weakened test', async () => {
  expect((await errorsOfDemo()).at(-1)).toEqual(['weakened', 'untested-change']);
});
