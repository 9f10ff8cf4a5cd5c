import { baselineIn, settingsIn } from '../../change/own-files.js';
import { mergeBase, requireRepository, resolveCommit } from '../../host/revision.js';
import { LeafproofError } from '../../model/errors.js';
import { projectsMatching } from '../../model/projects.js';
import type { Verdict } from '../../model/verdict.js';
import { openProject, type Project, type ProjectOptions } from '../../project/project.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { weigh } from '../../reconcile/weigh.js';
import { type JudgeOptions, policyOf } from '../judge.js';
import type { ReviewOptions } from '../review.js';
import { reviewChange } from '../review-change.js';
import { type Commits, type SuiteAtCommit, showCommit, withCommits } from './commits.js';
import { behavioursIn } from './history.js';
import { GATE_POLICY } from './policy.js';
import { redThenGreen } from './red-then-green.js';
import { checkWholeRange } from './whole-range.js';

export interface GateOptions
  extends Omit<ProjectOptions, 'literalOnly' | 'allowDynamic'>,
    Pick<JudgeOptions, 'projects'>,
    Pick<ReviewOptions, 'approved'> {
  /** A git ref. The commits that it has are not checked. */
  base: string;
  /** A git ref. Default: the work tree, uncommitted work included. */
  head?: string;
  /** Accept a red commit that no green commit follows yet. */
  allowOpen?: boolean;
}

/** The project as `head` has it, in the workspace. */
async function projectAt({ workspace }: Commits, head: SuiteAtCommit, user: Project): Promise<Project> {
  await showCommit(workspace, head.commit);
  const [settings, baseline] = [await settingsIn(head.tree, user.root), await baselineIn(head.tree, user.root)];
  return { ...workspace.project, paths: user.paths, settings, waivers: { baseline } };
}

function projectIds({ inventory: { rules } }: SuiteAtCommit, names: string[] | undefined): string[] | undefined {
  return names?.flatMap((name) => {
    const ids = projectsMatching(name, rules);
    if (ids.length === 0) throw new LeafproofError('usage', `The config has no project "${name}".`);
    return ids;
  });
}

/** No setting lowers a fault of a red or green commit. Uncommitted work has no commit that the user could look up. */
function beyondWaivers(facts: Facts, uncommitted: string | undefined): Facts {
  const { errors, warnings } = weigh(facts, GATE_POLICY);
  const problems = [...errors.map((problem) => ({ ...problem, alwaysError: true as const })), ...warnings];
  return {
    ...facts,
    problems: problems.map((each) => (each.commit === uncommitted ? { ...each, commit: undefined } : each)),
  };
}

/**
 * Judges a change by running its old and new tests on its old and new code, in a workspace.
 * @throws LeafproofError for bad options or settings, an unknown ref, a shallow clone, or a config that does not load.
 */
export async function gate(options: GateOptions): Promise<Verdict> {
  if (!options.base) throw new LeafproofError('usage', 'Name the branch that the work began from, with --base.');
  const { approved = false, allowOpen = false } = options;
  const projectNames = options.projects?.length ? options.projects : undefined;
  const user = await openProject(options);
  const top = requireRepository(user.root);
  const tip = await resolveCommit(top, options.head ?? 'HEAD');
  const start = await mergeBase(top, options.base, tip);
  const behaviours = await behavioursIn(top, await resolveCommit(top, options.base), tip);
  return withCommits(user, start, async (commits) => {
    const head = await (options.head === undefined ? commits.workTree(tip) : commits.at(tip));
    const projects = projectIds(head, projectNames);
    const review = reviewChange(
      options.head === undefined ? user : await projectAt(commits, head, user),
      start,
      approved,
    );
    // The work tree can be read while tests run. A commit is read in the workspace, which they need.
    const reviewed = review.then(({ change }) => change);
    if (options.head === undefined) reviewed.catch(() => {});
    else await reviewed;

    const base = await commits.at(start);
    const uncommitted = head.commit === tip ? undefined : head.commit;
    const markedRange = { base: start, head: head.commit, behaviours, allowOpen };
    const marked =
      behaviours.length > 0 ? beyondWaivers(await redThenGreen(commits, markedRange), uncommitted) : undefined;
    const range = { commits, base, head, change: await commits.changeBetween(base, head), projects };
    const { facts, rows } = await checkWholeRange(range, { user, projectNames, review: reviewed, marked });
    const summary: Verdict['gate'] = {
      ...(marked?.gate ?? { check: 'against-base', behaviours: [] }),
      base: start,
      head: tip,
      ...(uncommitted && { uncommitted: true }),
      tests: rows,
    };
    const isAllOpen = marked && behaviours.every(({ closings }) => closings.size === 0);
    // Every test that the gate runs is one that the change rests on, so none may be flaky.
    const policy = {
      ...policyOf((await review).project, { mode: isAllOpen ? 'red' : 'pass' }),
      approved,
      isChanged: () => true,
    };
    return verdictOf(addFacts(marked ?? {}, facts, { gate: summary }), policy);
  });
}
