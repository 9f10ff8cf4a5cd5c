import type { BaselineEntry } from '../model/baseline.js';
import { groupBy } from '../model/collections.js';
import type { Inventory } from '../model/inventory.js';
import { BASELINE_FILE } from '../model/own-files.js';
import { writeBaseline } from '../project/own-files.js';
import type { Project } from '../project/project.js';
import type { Facts } from '../reconcile/facts.js';
import type { Policy } from '../reconcile/policy.js';
import { updatedBaseline } from '../reconcile/rules/baseline.js';

export function baselineOf({ waivers }: Project): BaselineEntry[] {
  return waivers.baseline ?? [];
}

/** What the files already had that cannot be listed is not this work's fault. */
export function oldGaps({ unresolved }: Inventory): BaselineEntry[] {
  const sites = groupBy(unresolved, ({ file }) => [file]);
  return [...sites].map(([file, { length: count }]) => ({ kind: 'unresolved', file, count }));
}

/** Writes the baseline that accepts today's findings, and gives a note that says so. */
export function rewriteBaseline(project: Project, facts: Facts, policy: Policy): string {
  const { entries, added, dropped } = updatedBaseline(baselineOf(project), facts, policy);
  writeBaseline(project.root, entries);
  return `Wrote ${BASELINE_FILE}: ${entries.length} accepted, ${added} of them new, ${dropped} dropped.`;
}
