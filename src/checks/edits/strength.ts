// Whether the tests of an edit notice faults in the code that they were written for.
import { LeafproofError } from '../../model/errors.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf, leafKey } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { scoreOf } from '../../reconcile/rules/mutants.js';
import { verdictOf } from '../../reconcile/verdict.js';
import type { MutantCount, Proof, Strength } from './prove-edit.js';

/** The counts at the first measurement of a piece of work, and for its tests as they ended. */
export interface MutationResult {
  before: MutantCount | null;
  after: MutantCount | null;
  /** Why `after` is null. */
  notMeasured?: string;
}

async function measure(given: Project, { change, owed }: Proof, targets: string[], all: boolean): Promise<Strength> {
  if (targets.length === 0) return { reason: 'No target was named.' };
  // An old test that only shares a changed fixture must not vouch for the new ones.
  const keys = new Set((change.added.length > 0 ? change.added : owed).map(leafKey));
  const only = (leaf: Leaf): boolean => keys.has(leafKey(leaf));
  const project = { ...given, settings: { ...given.settings, severity: undefined } };
  // Loaded only now, since it brings in the instrumenter.
  const { mutateIn } = await import('../mutate/mutate.js');
  try {
    const verdict = await mutateIn(project, change.after.inventory, { targets, all }, only);
    const { noticed, judged: total } = scoreOf(verdict.mutants ?? []);
    if (total > 0) return { count: { noticed, total }, verdict };
    return { reason: verdict.findings[0]?.message ?? verdict.notes.at(-1) ?? 'The targets hold nothing to mutate.' };
  } catch (error) {
    given.signal?.throwIfAborted();
    if (error instanceof LeafproofError) return { reason: error.message };
    throw error;
  }
}

/** The tests that ran mutants, if not one of them noticed any. */
function blindTests(strength: Strength): Problem[] {
  if ('reason' in strength || strength.count.noticed > 0) return [];
  return strength.verdict.findings.flatMap(({ kind, detail, titlePath = [], ...place }): Problem[] =>
    kind === 'noticed-nothing' ? [{ kind, ...identityOf({ ...place, titlePath }), detail, alwaysError: true }] : [],
  );
}

/** Adds to a passing proof of the work tree what its tests notice. It then fails if they reach `targets` and notice nothing. */
export async function withStrength(project: Project, proof: Proof, targets: string[]): Promise<Proof> {
  if (proof.verdicts.some((verdict) => verdict.static || verdict.failure)) return proof;
  const strength = await measure(project, proof, targets, false);
  const blind = blindTests(strength);
  if (blind.length === 0) return { ...proof, strength };
  // An honest test can miss the one mutant that each line got, so all are tried before it is blamed.
  const full = await measure(project, proof, targets, true);
  if ('count' in full && full.count.noticed > 0) return { ...proof, strength };
  return { ...proof, strength, verdicts: [...proof.verdicts, verdictOf({ problems: blind })] };
}

/** `proofs` are oldest first. Undefined if none was to be mutated. */
export function mutationResultOf(proofs: Proof[]): MutationResult | undefined {
  const strengths = proofs.flatMap(({ strength }) => strength ?? []);
  if (strengths.length === 0) return undefined;
  const before = strengths.find((each) => 'count' in each)?.count ?? null;
  const last = proofs.at(-1)?.strength ?? { reason: 'The tests no longer pass.' };
  return 'count' in last ? { before, after: last.count } : { before, after: null, notMeasured: last.reason };
}

export function describeMutation(result: MutationResult | undefined): string[] {
  if (!result) return [];
  const { before, after, notMeasured } = result;
  const counts = Object.entries({ before, after }).flatMap(([when, count]) =>
    count ? [`${count.noticed} of ${count.total} ${when}`] : [],
  );
  return [
    ...(before ? [`Mutants noticed: ${counts.join(', ')}`] : []),
    ...(notMeasured ? [`Mutants were not measured: ${notMeasured}`] : []),
  ];
}

/** The verdict that lists the mutants that got past a proof's tests, if any did. */
export function survivorsOf({ strength }: Pick<Proof, 'strength'> = {}): Verdict[] {
  return strength && 'count' in strength && strength.count.noticed < strength.count.total ? [strength.verdict] : [];
}
