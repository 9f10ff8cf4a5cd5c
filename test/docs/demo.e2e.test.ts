import { expect, test } from 'vitest';
import { errorsOfDemo } from './demo.js';

test("the demo catches the tutorial's mistake under each of the three questions", async () => {
  const errors = await errorsOfDemo('Check a pull request');
  expect(errors).toEqual([['not-run'], ['unreached-assertion'], ['unnoticed-mutant']]);
});
