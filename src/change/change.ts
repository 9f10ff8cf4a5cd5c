import { memoize } from '../model/collections.js';
import type { Leaf } from '../model/inventory.js';
import { titleKey } from '../model/leaf.js';
import type { Problem } from '../model/problem.js';
import type { Role } from '../project/roles.js';
import type { BodyFacts } from '../scope/bodies/facts.js';
import { type Side, textIn } from '../scope/inventory.js';
import { affectedSources, type ChangedFile, differingSources, overProductOf, rolesIn, statusOf } from './files.js';
import { judgeChange } from './tests/judge.js';
import { matchTests } from './tests/matching.js';
import type { Pair } from './tests/suite.js';
import { readVersion, untouchedSpecs } from './versions.js';

/** Names a test of one version, wherever in its file it is. */
export type TestName = Pick<Leaf, 'file' | 'titlePath'>;

/**
 * `code` is the test's own function. `helpers` are the functions and values that it uses from outside. `hooks` include
 * fixtures. `modifiers` are skip, fixme, fail and only. Layout, comments and titles count for none of them.
 */
export type TestPart = 'code' | 'helpers' | 'hooks' | 'modifiers';

/** A test that both versions have, perhaps renamed or moved. */
export interface KeptTest {
  before: Leaf;
  after: Leaf;
  /** Empty if it is unchanged. */
  differs: TestPart[];
}

/** The comparison of two versions of a suite. */
export interface Change {
  before: Side;
  after: Side;
  files: ChangedFile[];
  /** The role of any file, changed or not. */
  roleOf(file: string): Role;
  added: Leaf[];
  removed: Leaf[];
  /** The kept tests that differ in some part. */
  changed: KeptTest[];
  /** Finds a kept test, changed or not, by its name in `after`. */
  keptAs(test: TestName): KeptTest | undefined;
  /** Whether a test of `after` is new, or differs in any part. */
  isNewOrChanged(test: TestName): boolean;
  /** What the source says that a test of `before` does. Its spec is read on demand. */
  factsBefore(test: TestName): BodyFacts | undefined;
  /** Tests that were removed, parked or weakened, and new ones that check nothing. */
  problems: Problem[];
}

export interface CompareOptions {
  /** Every file that differs, from the project root. Without it, only specs and their imports are known. */
  files?: string[];
  /** Reads both versions' tests over the product code of `after`, so that a change of the product alters no test. */
  overSameProduct?: boolean;
}

/** Finds a leaf by its name. Each file is indexed when it is first asked about. */
function finderIn(leavesIn: Map<string, Leaf[]>): (test: TestName) => Leaf | undefined {
  const indexOf = memoize((file) => new Map(leavesIn.get(file)?.map((leaf) => [titleKey(leaf), leaf])));
  return (test) => indexOf(test.file).get(titleKey(test));
}

function differingParts({ base, head }: Pair): TestPart[] {
  const [old, now] = [base.facts, head.facts];
  // What could not be read is not known to be the same.
  if (!old || !now) return ['code'];
  const parts: TestPart[] = [];
  if (old.fingerprint !== now.fingerprint) {
    const hasSameBody = old.fingerprintOfBody === now.fingerprintOfBody;
    if (!hasSameBody) parts.push('code');
    // With the same body, what differs is a helper or a value from outside.
    if (hasSameBody || old.fingerprintOfHelpers !== now.fingerprintOfHelpers) parts.push('helpers');
  }
  if (old.fingerprintAround !== now.fingerprintAround) parts.push('hooks');
  const [modifiersBefore, modifiersNow] = [base, head].map(({ leaf, facts }) =>
    JSON.stringify([facts?.skips, leaf.parked, leaf.expectsFailure, leaf.only]),
  );
  if (modifiersBefore !== modifiersNow) parts.push('modifiers');
  return parts;
}

/** Compares two versions of a suite, at a cost that grows with what differs. It runs no project code. */
export function compareSides(before: Side, after: Side, options: CompareOptions = {}): Change {
  const sources = differingSources(before, after);
  // A file that tests only began or ceased to import is itself unchanged.
  const files = options.files ?? sources.filter((file) => textIn(before, file) !== textIn(after, file));
  const roleOf = rolesIn(before, after, files);
  const affected = affectedSources(before, after, sources);
  const untouched = untouchedSpecs(before.inventory, after.inventory, affected);

  const product = options.overSameProduct ? sources.filter((file) => roleOf(file) === 'product') : [];
  const base = readVersion(overProductOf(after, before, new Set(product)), affected, untouched);
  const head = readVersion(after, affected, untouched);
  const matching = matchTests(base.tests, head.tests);

  const paired = matching.pairs.map((pair): KeptTest => {
    const isAffected = affected.has(pair.head.leaf.file) || affected.has(pair.base.leaf.file);
    return { before: pair.base.leaf, after: pair.head.leaf, differs: isAffected ? differingParts(pair) : [] };
  });
  const added = matching.added.map(({ leaf }) => leaf);
  const changed = paired.filter(({ differs }) => differs.length > 0);
  const newOrChanged = new Set([...added, ...changed.map((test) => test.after)].map(titleKey));
  const pairedByName = new Map(paired.map((test) => [titleKey(test.after), test]));
  const findUntouched = finderIn(untouched);
  return {
    before,
    after,
    files: files.map((file) => ({ file, role: roleOf(file), status: statusOf(file, before, after) })),
    roleOf,
    added,
    removed: matching.gone.map(({ leaf }) => leaf),
    changed,
    keptAs(test) {
      const same = findUntouched(test);
      return same ? { before: same, after: same, differs: [] } : pairedByName.get(titleKey(test));
    },
    isNewOrChanged: (test) => newOrChanged.has(titleKey(test)),
    factsBefore: base.factsOf,
    problems: judgeChange(base, head, matching),
  };
}
