// What a check of runs did not ask for, and what its evidence cannot establish.
import type { Run } from '../model/evidence.js';
import type { ExaminedLane } from './lanes/examine.js';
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
