// What a check of runs did not ask for, and what its evidence cannot establish.

import type { Run } from '../model/evidence.js';
import type { Narrowing } from '../model/lanes.js';
import { leafKey } from '../model/leaf.js';
import { firstFew, plural } from '../model/text.js';
import type { Facts } from './facts.js';
import type { ExaminedLane } from './lanes/examine.js';
import { type LanePlan, projectsIn } from './lanes/plan.js';
import type { Policy } from './policy.js';

const GIT_UNREAD =
  'Git could not be read for the run or for this check, so only tests and their imports were compared.';

/** A named lane says itself which projects it has. */
function projectNotes({ name, inventory, owed }: ExaminedLane, { projects }: Policy): string[] {
  const others = inventory.rules.projects.map(({ id }) => id).filter((id) => !owed.has(id));
  if (name || others.length === 0) return [];
  return [`Projects not owed${projects?.length ? '' : ' (default: false)'}: ${others.join(', ')}.`];
}

export function narrowingNotes(lanes: ExaminedLane[], policy: Policy): string[] {
  const notes = lanes.flatMap((lane) => projectNotes(lane, policy));
  const listed = lanes.flatMap(({ inventory }) => inventory.leaves.filter((leaf) => leaf.listed));
  const files = [...new Set(listed.map(({ file }) => file))];
  if (files.length > 0) notes.push(`Tests taken from Playwright's listing, not from the source: ${files.join(', ')}.`);
  return notes;
}

function limitsOf({ whole: { rules, tracked }, evidence, isInRepository }: ExaminedLane): string[] {
  const runs = evidence.filter((item): item is Run => 'rules' in item && item.configFile === rules.configFile);
  const isGitUnread = runs.some(({ importedFrom, git }) => {
    const expectsGit = isInRepository || git || tracked;
    return !importedFrom && expectsGit && !(git && tracked);
  });
  return [...runs.flatMap(({ limits = [] }) => limits), ...(isGitUnread ? [GIT_UNREAD] : [])];
}

export function evidenceNotes(lanes: ExaminedLane[]): string[] {
  return [...new Set(lanes.flatMap(limitsOf))];
}

const MAX_NAMED = 8;

function deferral(own: LanePlan, plans: LanePlan[]): { deferred: number; note: string } {
  const owed = new Set(own.inventory.leaves.map(leafKey));
  const others = plans
    .map(({ name, inventory }) => ({ name, keys: inventory.leaves.map(leafKey).filter((key) => !owed.has(key)) }))
    .filter(({ keys }) => keys.length > 0);
  const deferred = new Set(others.flatMap(({ keys }) => keys)).size;
  const counts = others.map(({ name, keys }) => `${name} (${keys.length})`);
  const rest = deferred > 0 ? `; deferred ${plural(deferred, 'test')} to ${firstFew(counts, MAX_NAMED)}` : '';
  return { deferred, note: `Only the lane "${own.name}" was owed${rest}.` };
}

/** What a check of named lanes did not ask for. */
export function laneNotes(plans: LanePlan[], { lane, projects }: Narrowing): Facts {
  if (plans.every(({ name }) => !name)) return {};
  const own = plans.find(({ name }) => name === lane);
  const named = projects?.length ? [`Only these projects were owed: ${projects.join(', ')}.`] : [];
  if (own) {
    const { deferred, note } = deferral(own, plans);
    return { counts: { deferred }, notes: [note, ...named] };
  }
  if (named.length > 0 || plans.some(({ whole }) => whole.paths.length > 0)) return { notes: named };
  const run = new Set(plans.flatMap(({ inventory }) => projectsIn(inventory)));
  const wholes = [...new Set(plans.map(({ whole }) => whole))];
  const idle = [...new Set(wholes.flatMap(projectsIn))].filter((id) => !run.has(id));
  return { notes: idle.some(Boolean) ? [`Projects in no lane: ${firstFew(idle, MAX_NAMED)}.`] : [] };
}
