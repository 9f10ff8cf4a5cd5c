import { mergeBase, requireRepository, resolveCommit } from '../../host/revision.js';
import { LeafproofError } from '../../model/errors.js';
import type { Verdict } from '../../model/verdict.js';
import { openProject, type ProjectOptions } from '../../project/project.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { againstBase } from './against-base.js';
import { withCommits } from './commits.js';
import { behavioursIn } from './history.js';
import { GATE_POLICY } from './policy.js';
import { redThenGreen } from './red-then-green.js';

export interface GateOptions extends Pick<ProjectOptions, 'projectRoot' | 'config' | 'env' | 'signal' | 'onProgress'> {
  /** A git ref. The commits that it has are not checked. */
  base: string;
  /** Default: HEAD. */
  head?: string;
  /** Accept a red commit that no green commit follows yet. */
  allowOpen?: boolean;
}

/**
 * Proves, by running them in a workspace, that a range's new tests failed first and pass now.
 * @throws LeafproofError for bad options or settings, an unknown ref, a shallow clone, or a config that does not load.
 */
export async function gate(options: GateOptions): Promise<Verdict> {
  if (!options.base) throw new LeafproofError('usage', 'Name the branch that the work began from, with --base.');
  const project = await openProject(options);
  const top = requireRepository(project.root);
  const tip = await resolveCommit(top, options.head ?? 'HEAD');
  const start = await mergeBase(top, options.base, tip);
  const behaviours = await behavioursIn(top, await resolveCommit(top, options.base), tip);
  return withCommits(project, start, async (commits) => {
    if (behaviours.length === 0)
      return verdictOf(await againstBase(commits, await commits.at(start), await commits.at(tip)), GATE_POLICY);
    const facts = await redThenGreen(commits, {
      base: start,
      head: tip,
      behaviours,
      allowOpen: options.allowOpen === true,
    });
    const isAllOpen = behaviours.every(({ closings }) => closings.size === 0);
    return verdictOf(facts, { ...GATE_POLICY, ...(isAllOpen && { mode: 'red' }) });
  });
}
