// What happened to the tests between two commits. It runs no project code.

import { compareSuites, readBodies } from '../../change/compare.js';
import { byFile } from '../../model/grouping.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import { memoize } from '../../model/memo.js';
import { relativePath } from '../../model/paths.js';
import type { Problem } from '../../model/problem.js';
import { scaffoldsOf } from '../../reconcile/scaffolds.js';
import { type Side, textIn } from '../../scope/inventory.js';
import { belongsToTests } from './product.js';

export interface Step {
  /** The new tests, but for those of setup and teardown projects. */
  added: Leaf[];
  /** Tests that were lost or weakened. */
  losses: Problem[];
  /** New places whose tests cannot be listed, and so cannot be proven. */
  gaps: Problem[];
}

/** The facts about a test take in the product code that it calls, so both sides must be read over the same product. */
function overProductOf(after: Side, before: Side): Side {
  const readText = memoize((absolute) => {
    const file = relativePath(before.projectRoot, absolute);
    const isProduct = Object.hasOwn(before.inventory.sources, file) && !belongsToTests(file, before, after);
    return (isProduct ? textIn(after, file) : undefined) ?? before.tree.readText(absolute);
  });
  return { ...before, tree: { ...before.tree, readText } };
}

export async function stepBetween(before: Side, after: Side): Promise<Step> {
  const { problems, origins } = await compareSuites(overProductOf(after, before), after);
  const [sitesBefore, sitesNow] = [byFile(before.inventory.unresolved), byFile(after.inventory.unresolved)];
  return {
    added: scaffoldsOf(after.inventory, true).filter((leaf) => !origins.has(titleKey(leaf))),
    // A new test with no assertion loses nothing, and its run shows it.
    losses: problems.filter(({ kind }) => kind !== 'new-without-assertion'),
    gaps: after.inventory.unresolved
      .filter(({ file }) => sitesNow(file).length > sitesBefore(file).length)
      .map(({ file, line, column, declaredIn, reason, syntaxError }) => ({
        kind: syntaxError ? 'syntax-error' : 'unresolved',
        ...{ file, line, column, declaredIn },
        detail: reason,
        ...(!syntaxError && { remedy: 'Register the tests from constants.' }),
      })),
  };
}

/** A red or a green commit may lose nothing. */
export function forbidden(losses: Problem[]): Problem[] {
  return losses.map((problem) => ({
    ...problem,
    ...(problem.kind === 'weaker-matcher' && { firm: true }),
    remedy: 'Restore it. If the change is deliberate, make it in a commit that is neither red nor green.',
  }));
}

/** How `leaves` of `red` differ at `now`. Their hooks and fixtures may also be as at one of `vetted`. */
export async function alterations(leaves: Leaf[], red: Side, now: Side, vetted: Side[]): Promise<Problem[]> {
  const asItWas = (side: Side): ReturnType<typeof readBodies> => readBodies(overProductOf(now, side));
  const [factsNow, factsAtRed, ...others] = await Promise.all([readBodies(now), asItWas(red), ...vetted.map(asItWas)]);
  const files = new Set(leaves.map(({ file }) => file));
  const present = new Map(
    now.inventory.leaves.filter(({ file }) => files.has(file)).map((leaf) => [titleKey(leaf), leaf]),
  );
  return leaves.flatMap((old): Problem[] => {
    const leaf = present.get(titleKey(old));
    if (!leaf)
      return [{ kind: 'removed', ...identityOf(old), remedy: 'Restore it, with the file and title that it had.' }];
    const changed = (cause: string): Problem[] => [{ kind: 'test-changed', ...identityOf(leaf), cause }];
    const facts = factsNow(leaf);
    if (!facts || facts.fingerprint !== factsAtRed(old)?.fingerprint) return changed('its body or a helper differs');
    if (![factsAtRed, ...others].some((factsOf) => factsOf(old)?.fingerprintAround === facts.fingerprintAround))
      return changed('a hook or fixture differs');
    return old.projects.every((id) => leaf.projects.includes(id)) ? [] : changed('it runs in fewer projects');
  });
}
