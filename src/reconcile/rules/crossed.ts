// What it means that a changed test's old version passes or fails on the new code, and its new version on the old code.
import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { GatedTest } from '../../model/verdict.js';

/** A new test has no `before`, and a removed one no `after`. `test` is the later of the two. */
export interface TouchedTest {
  test: Leaf;
  before?: Leaf;
  after?: Leaf;
}

/** How one version of a test did on one version of the product. `failed` means that it failed again when retried. */
export interface TestTrial {
  result: GatedTest['oldTestOnNewCode'];
  /** What it failed on, or why it did not run. */
  message?: string;
  lacked?: 'element' | 'module';
}

export interface CrossedTest extends TouchedTest {
  passesAtHead: boolean;
  /** No product code changed, so running the old test could tell nothing. */
  isSameCode?: boolean;
  oldOnNew: TestTrial;
  newOnOld: TestTrial;
  /** Known only where the test would otherwise count as weakened. */
  oldOnOld?: TestTrial;
  /** Whether it still expects each value that it did. */
  keepsExpectations: boolean;
  /** Its expectations before and now, if the source shows that they differ. */
  values?: string;
}

export interface CrossedJudgement {
  row: GatedTest;
  problem?: Problem;
}

type Reading = Pick<GatedTest, 'meaning' | 'detail'> & {
  problem?: Pick<Problem, 'kind' | 'cause' | 'detail' | 'remedy'>;
};

export function hasPassed({ result }: TestTrial): boolean {
  return result === 'passed' || result === 'flaky';
}

function acceptsBoth({ oldOnNew, oldOnOld, keepsExpectations }: CrossedTest): Reading {
  if (oldOnOld?.result === 'failed')
    return { meaning: 'refactored', detail: 'The old test failed on the old code too.' };
  const detail = oldOnNew.message;
  if (oldOnNew.lacked !== 'element' || !keepsExpectations) {
    const cause = 'the old test fails on the new code, and the new test passes on the old code';
    return { meaning: 'weakened', detail, problem: { kind: 'weakened', cause, detail } };
  }
  const cause = 'the old test no longer finds an element, and the new one expects the same of another';
  const remedy = 'Check that the element was meant to change.';
  return { meaning: 'refactored', detail, problem: { kind: 'changed-expectation', cause, detail, remedy } };
}

function read(crossed: CrossedTest): Reading {
  const { before, after, passesAtHead, oldOnNew, newOnOld, values } = crossed;
  if (!after) return { meaning: 'removed', detail: oldOnNew.message };
  if (!passesAtHead) return { meaning: 'unproven', detail: 'It does not pass on the new code.' };
  if (newOnOld.result === 'failed') {
    if (oldOnNew.result !== 'failed') return { meaning: 'proves-change', detail: newOnOld.message };
    const detail = values ?? `Old test, new code: ${oldOnNew.message}\nNew test, old code: ${newOnOld.message}`;
    const cause = 'the expectation moved with the product';
    return { meaning: 'expectation-moved', detail, problem: { kind: 'changed-expectation', cause, detail } };
  }
  if (oldOnNew.result === 'failed' && hasPassed(newOnOld)) return acceptsBoth(crossed);
  if (
    newOnOld.result === 'passed' &&
    (crossed.isSameCode || oldOnNew.result === 'passed' || oldOnNew.result === 'none')
  )
    return { meaning: before ? 'refactored' : 'already-passed' };
  const missing = [oldOnNew, newOnOld].find(({ result }) => result === 'not-run');
  const detail = missing?.message ?? 'It failed once, and passed when it was tried again.';
  // Without both results, only an old test that still passes rules out a weakening.
  if (!missing || oldOnNew.result === 'none' || hasPassed(oldOnNew)) return { meaning: 'unproven', detail };
  const cause = missing === oldOnNew ? 'the old test did not run on the new code' : 'it did not run on the old code';
  const remedy =
    'Check by hand that it was not weakened, and have a reviewer approve it, so that CI passes --approved.';
  return { meaning: 'unproven', detail, problem: { kind: 'not-run', cause, detail, remedy } };
}

export function judgeCrossed(crossed: CrossedTest): CrossedJudgement {
  const { meaning, detail, problem } = read(crossed);
  const identity = identityOf(crossed.test);
  const results = { oldTestOnNewCode: crossed.oldOnNew.result, newTestOnOldCode: crossed.newOnOld.result };
  return {
    row: { ...identity, meaning, ...results, ...(detail && { detail: detail.replace(/\s*\n\s*/g, ' ') }) },
    problem: problem && { ...identity, ...problem },
  };
}

/** A change to the product `files` needs a test that passes with it and fails without it. */
export function missingProof(files: string[], tests: CrossedTest[]): Problem[] {
  const [first, ...others] = files;
  if (first === undefined) return [];
  const proofs = tests.filter(({ passesAtHead, newOnOld }) => passesAtHead && newOnOld.result === 'failed');
  if (proofs.some(({ newOnOld }) => newOnOld.lacked !== 'module')) return [];
  if (proofs.length > 0)
    return proofs.map(({ test, newOnOld }) => ({ kind: 'weak-proof', ...identityOf(test), detail: newOnOld.message }));
  const unrun = tests.find(({ passesAtHead, newOnOld }) => passesAtHead && newOnOld.result === 'not-run');
  const related = others.slice(0, 10).map((file) => ({ ...wholeFile(file), label: 'Also changed' }));
  const why = unrun && { cause: 'a test did not run on the old code', detail: unrun.newOnOld.message };
  return [{ kind: 'untested-change', ...wholeFile(first), ...why, ...(related.length > 0 && { related }) }];
}
