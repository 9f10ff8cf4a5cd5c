import path from 'node:path';
import { byFile } from '../model/grouping.js';
import type { Leaf } from '../model/inventory.js';
import { titleKey } from '../model/leaf.js';
import { memoize } from '../model/memo.js';
import type { Problem } from '../model/problem.js';
import type { Role } from '../project/roles.js';
import type { BodyFacts } from '../scope/bodies/facts.js';
import { createBodyReader } from '../scope/bodies/index.js';
import { outlineOf } from '../scope/bodies/outline.js';
import { type Side, textIn } from '../scope/inventory.js';
import {
  affectedSources,
  type ChangedFile,
  differingSources,
  overProductOf,
  resolverOf,
  rolesIn,
  statusOf,
} from './files.js';
import { judgeChange } from './tests/judge.js';
import { matchTests } from './tests/matching.js';
import type { Pair, Suite } from './tests/suite.js';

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
  kept: KeptTest[];
  /** Finds a kept test by its name in `after`. */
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

function bodyReaderOf(side: Side): Change['factsBefore'] {
  const { tree, env, projectRoot, inventory } = side;
  const { playwrightVersion } = inventory.rules;
  const read = createBodyReader({ tree, env, resolver: resolverOf(side), playwrightVersion });
  return ({ file, titlePath }) => read(path.resolve(projectRoot, file), titlePath);
}

/** Reading bodies is nearly all the cost, so only those in `affected` specs are read. */
function suiteOf(side: Side, factsOf: Change['factsBefore'], affected: Set<string>): Suite {
  const { inventory } = side;
  const textOf = memoize((file) => textIn(side, file));
  const listedIn = byFile(inventory.leaves.filter((leaf) => !leaf.declaredIn));
  return {
    inventory,
    tests: inventory.leaves.map((leaf) => ({ leaf, facts: affected.has(leaf.file) ? factsOf(leaf) : undefined })),
    textOf,
    outlineOf: memoize((file) => {
      const text = textOf(file);
      return text === undefined ? undefined : outlineOf(file, text, listedIn(file));
    }),
  };
}

function differingParts({ base, head }: Pair): TestPart[] {
  const [old, now] = [base.facts, head.facts];
  // What could not be read is not known to be the same.
  if (!old || !now) return ['code'];
  const parts: TestPart[] = [];
  if (old.fingerprint !== now.fingerprint) parts.push('code');
  if (old.fingerprintAround !== now.fingerprintAround) parts.push('hooks');
  const [modifiersBefore, modifiersNow] = [base, head].map(({ leaf, facts }) =>
    JSON.stringify([facts?.skips, leaf.parked, leaf.expectsFailure, leaf.only]),
  );
  if (modifiersBefore !== modifiersNow) parts.push('modifiers');
  return parts;
}

/** Compares two versions of a suite. It runs no project code. */
export function compareSides(before: Side, after: Side, options: CompareOptions = {}): Change {
  const sources = differingSources(before, after);
  // A file that tests only began or ceased to import is itself unchanged.
  const files = options.files ?? sources.filter((file) => textIn(before, file) !== textIn(after, file));
  const roleOf = rolesIn(before, after, files);
  const affected = affectedSources(before, after, sources);

  const product = options.overSameProduct ? sources.filter((file) => roleOf(file) === 'product') : [];
  const old = overProductOf(after, before, new Set(product));
  const factsBefore = bodyReaderOf(old);
  const base = suiteOf(old, factsBefore, affected);
  const head = suiteOf(after, bodyReaderOf(after), affected);
  const matching = matchTests(base.tests, head.tests);

  const kept = matching.pairs.map((pair): KeptTest => {
    const isAffected = affected.has(pair.head.leaf.file) || affected.has(pair.base.leaf.file);
    return { before: pair.base.leaf, after: pair.head.leaf, differs: isAffected ? differingParts(pair) : [] };
  });
  const added = matching.added.map(({ leaf }) => leaf);
  const keptByName = new Map(kept.map((test) => [titleKey(test.after), test]));
  const changed = kept.filter(({ differs }) => differs.length > 0).map((test) => test.after);
  const newOrChanged = new Set([...added, ...changed].map(titleKey));
  return {
    before,
    after,
    files: files.map((file) => ({ file, role: roleOf(file), status: statusOf(file, before, after) })),
    roleOf,
    added,
    removed: matching.gone.map(({ leaf }) => leaf),
    kept,
    keptAs: (test) => keptByName.get(titleKey(test)),
    isNewOrChanged: (test) => newOrChanged.has(titleKey(test)),
    factsBefore,
    problems: judgeChange(base, head, matching),
  };
}
