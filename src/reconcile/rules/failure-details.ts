import { distinct, groupBy } from '../../model/collections.js';
import type { Leaf } from '../../model/inventory.js';
import { isInstalled } from '../../model/paths.js';
import { type Problem, positionName, shownAt } from '../../model/problem.js';
import type { Slot } from '../ledger.js';
import { attemptsOf } from '../slot-state.js';

/** Where a failed test failed, and each different error of its last attempts with the projects that had it. */
export function failureDetails(leaf: Leaf, slots: Slot[]): Partial<Problem> {
  const failures = slots.flatMap(({ project, executions }) =>
    (attemptsOf(executions).at(-1)?.failures ?? []).map((failure) => ({ ...failure, project })),
  );
  const places = failures.flatMap(({ at }) => (at && !isInstalled(at.file) ? at : []));
  const [first, ...others] = distinct(places, positionName);
  const projectCount = new Set(slots.map(({ project }) => project)).size;
  const alike = groupBy(failures, ({ at, message }) => [JSON.stringify([at, message])]);
  const texts = [...alike.values()].map((same) => {
    const { at, message } = same[0] as (typeof failures)[number];
    const projects = [...new Set(same.map(({ project }) => project))];
    const where = at && others.length > 0 ? `${positionName(at)}: ` : '';
    return `${projects.length < projectCount ? `[${projects.join(', ')}] ` : ''}${where}${message}`;
  });
  return {
    ...(first && shownAt(leaf.file, first)),
    detail: texts.join('\n\n') || undefined,
    ...(others.length > 0 && { related: others.map((place) => ({ ...place, label: 'Also failed' })) }),
  };
}
