import type { Verdict } from '../model/verdict.js';
import { openProject, type ProjectOptions } from '../project/project.js';
import { type ReviewOptions, reviewed } from './review.js';

export interface DiffOptions extends ProjectOptions, Pick<ReviewOptions, 'approved'> {
  /** A git ref. The working tree is compared with its merge base with HEAD. */
  since: string;
}

/**
 * Finds tests that a change removed, parked or weakened. It runs no test, so its `pass` proves no execution.
 * @throws LeafproofError for bad options or settings, an unknown ref, a shallow clone, or a config that does not load.
 */
export async function diff(options: DiffOptions): Promise<Verdict> {
  return reviewed(await openProject(options), options, async () => ({ static: true }));
}
