import type { Proof } from '../../checks/edits/prove-edit.js';
import { distinct } from '../../model/collections.js';
import type { ReportedFailure } from '../../model/manifest.js';
import type { Project } from '../../project/project.js';
import type { Checkpoint } from './checkpoint.js';
import type { ResolvedOptions } from './options.js';

type Fields = Checkpoint['fields'];
type Titled = { titlePath?: string[] };

/** Whether an agent has put this test's failure down to the product or a blocker. */
export function isClaimed({ titlePath }: Titled, claims: Fields['leafproof_failures']): boolean {
  const title = titlePath?.at(-1);
  return Boolean(title && claims?.some((claim) => claim.title.endsWith(title)));
}

/** The checkpoint's fields after an agent has reported `claims`. */
export function withClaims(
  { mode, guidance, project }: ResolvedOptions,
  fields: Fields,
  claims: ReportedFailure[],
): Fields {
  // In red mode the product is meant to be wanting.
  const open = claims.filter(({ cause }) => cause === 'blocker' || (cause === 'product-defect' && mode === 'expand'));
  const all = distinct([...(fields.leafproof_failures ?? []), ...open], ({ title }) => title);
  if (mode !== 'red' || guidance.unusable_criteria === 'halt') return { leafproof_failures: all };

  const names = ({ title }: ReportedFailure, id: string): boolean => title.trim().toUpperCase() === id.toUpperCase();
  const criteria = withoutSkippedCriteria(project, fields).story?.criteria ?? [];
  const skipped = criteria.flatMap(({ id, text }) => {
    const claim = all.find((one) => names(one, id));
    return claim ? [{ id, text, reason: claim.detail ?? '' }] : [];
  });
  // With no criterion left there is nothing to prove, so the blockers stand.
  if (skipped.length === criteria.length) return { leafproof_failures: all };
  const unusableCriteria = [...(fields.unusableCriteria ?? []), ...skipped];
  return {
    unusableCriteria,
    leafproof_failures: all.filter((claim) => !unusableCriteria.some(({ id }) => names(claim, id))),
  };
}

export function withoutSkippedCriteria(project: Project, { unusableCriteria }: Fields): Project {
  const { story } = project;
  const criteria = story?.criteria.filter(({ id }) => !unusableCriteria?.some((skipped) => skipped.id === id)) ?? [];
  return { ...project, story: story && { ...story, criteria } };
}

/** An earlier run's claims, less those about a test that has now run without fault: someone has fixed the cause. */
export function stillOpen(claims: ReportedFailure[], proof: Proof | undefined): ReportedFailure[] {
  if (!proof?.verdicts.every((verdict) => !verdict.static && !verdict.failure)) return claims;
  return claims.filter((claim) => !proof.owed.some((leaf) => isClaimed(leaf, [claim])));
}
