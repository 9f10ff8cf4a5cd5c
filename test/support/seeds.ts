/** Picks the cases of every random test. */
export const SEED = Number(process.env.LEAFPROOF_TEST_SEED ?? 1);
/** Multiplies their number. The soak tier sets it, so a `*.soak.test.ts` need only import the quick test's file. */
export const ROUNDS = Number(process.env.LEAFPROOF_TEST_ROUNDS ?? 1);
