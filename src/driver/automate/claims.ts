import type { Proof } from '../../checks/edits/prove-edit.js';
import { distinct } from '../../model/collections.js';
import type { ReportedFailure } from '../../model/manifest.js';
import type { Project } from '../../project/project.js';
import type { Checkpoint } from './checkpoint.js';
import type { ResolvedOptions } from './options.js';

type Fields = Checkpoint['fields'];
type Titled = { file: string; titlePath?: string[] };

/** Drops the position from `file:line:column › title`, and takes `>` for `›`. */
function plainName(name: string): string {
  return name
    .replaceAll(' > ', ' › ')
    .replace(/(?<=^\S+\.\w+)(:\d+)+(?= › )/, '')
    .trim();
}

/** Whether an agent has put this test's failure down to the product or a blocker: by its title, alone or after its groups and file. */
export function isClaimed({ file, titlePath = [] }: Titled, claims: Fields['leafproof_failures']): boolean {
  const tails = titlePath.map((_, from) => titlePath.slice(from));
  const files = file.split('/').map((_, from, parts) => parts.slice(from).join('/'));
  const names = tails.flatMap((tail) => [tail, ...files.map((name) => [name, ...tail])]);
  return names.some((name) => claims?.some(({ title }) => plainName(title) === plainName(name.join(' › '))));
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
