import { byFile, memoize } from '../../model/collections.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { owedProjects } from '../../model/projects.js';
import type { ProjectRules, Rules } from '../../model/rules.js';
import type { Loss } from './skips.js';
import { type ReadTest, type SuiteVersion, titleOf } from './suite.js';

const nameOf = ({ name }: ProjectRules): string => (name ? `project ${name}` : 'the unnamed project');

const BROWSERS = [/(?:\b|ms|_)edge/i, /chrom|pixel|galaxy/i, /firefox|gecko/i, /webkit|safari|iphone|ipad/i];
const DEVICES = [/tablet|ipad/i, /mobile|phone|pixel|galaxy|android|\bios\b/i, /desktop|chrom|firefox|webkit|safari/i];

function namesOtherTarget(before: string, after: string): boolean {
  return [BROWSERS, DEVICES].some((targets) => {
    const [old, now] = [before, after].map((name) => targets.find((target) => target.test(name)));
    return old && now && old !== now;
  });
}

type ProjectLoss = Loss & { projects: string[] };

/** Gives a test of whether the config now runs a leaf in fewer places or fewer times. */
export function createProjectCheck(base: Rules, head: Rules): (before: Leaf, after: Leaf) => ProjectLoss | undefined {
  const [owedBefore, owedAfter] = [owedProjects(base, [], undefined), owedProjects(head, [], undefined)];
  const find = ({ projects }: Rules, id: string): ProjectRules | undefined =>
    projects.find((project) => project.id === id);
  const lossBetween = (before: string[], after: string[]): ProjectLoss | undefined => {
    // A project that is new stands in for one that is gone, as after a rename.
    const standIns = head.projects.filter(({ id }) => after.includes(id) && !find(base, id));
    const losses = before.flatMap((id) => {
      const old = find(base, id) as ProjectRules;
      const index = standIns.findIndex(({ name }) => !namesOtherTarget(old.name, name));
      const now = find(head, id) ?? (index < 0 ? undefined : standIns.splice(index, 1)[0]);
      const lost = (cause: string): { id: string; cause: string }[] => [{ id, cause }];
      if (!now) return lost(`The config no longer runs it in ${nameOf(old)}`);
      if (!after.includes(now.id))
        return lost(after.length > 0 ? `It was dropped from ${nameOf(old)}` : 'No project selects it now');
      if (owedBefore.has(id) && !owedAfter.has(now.id))
        return lost(`The ${nameOf(now).replace(/^the /, '')} no longer runs by default`);
      return now.repeatEach < old.repeatEach ? lost(`repeatEach went from ${old.repeatEach} to ${now.repeatEach}`) : [];
    });
    const [first] = losses;
    return first && { cause: first.cause, projects: losses.map(({ id }) => id) };
  };
  // Most leaves are in the same projects.
  const known = memoize((lists) => lossBetween(...(JSON.parse(lists) as [string[], string[]])));
  return (before, after) => known(JSON.stringify([before.projects, after.projects]));
}

/** Gives why a test that the head does not list may still be in its file. `unknown` if the source cannot tell either way. */
export function unlistedExplainer(
  base: SuiteVersion,
  head: SuiteVersion,
): (test: ReadTest) => Loss | 'unknown' | undefined {
  const [excludedIn, uncollectedIn] = [byFile(head.inventory.excluded), byFile(head.inventory.uncollected)];
  const [sitesBefore, sitesNow] = [byFile(base.inventory.unresolved), byFile(head.inventory.unresolved)];
  const syntaxErrorsIn = byFile(head.inventory.unresolved.filter(({ syntaxError }) => syntaxError));
  return (test) => {
    const { file, declaredIn, computed } = test.leaf;
    if (head.textOf(file) === undefined) return undefined;
    const [excluded] = excludedIn(file);
    if (excluded) return { cause: 'Its file is now left out', detail: excluded.reason };
    if (uncollectedIn(file).length > 0 || !(file in head.inventory.sources))
      return { cause: 'No project collects its file now' };
    const [broken] = syntaxErrorsIn(file);
    if (broken) return { cause: 'Its file no longer parses', detail: broken.reason };
    const last = sitesNow(file).at(-1);
    if (!last || !(computed || declaredIn || head.outlineOf(file)?.strings.has(titleOf(test)))) return undefined;
    if (sitesBefore(file).length >= sitesNow(file).length) return 'unknown';
    return { cause: 'The source no longer says that it exists', detail: last.reason };
  };
}

export function snapshotLosses(before: Inventory, after: Inventory): Problem[] {
  const ignoringIn = ({ rules }: Inventory): string[] =>
    rules.projects.filter((project) => project.ignoresSnapshots).map(({ id }) => id);
  const projects = ignoringIn(after).filter((id) => !ignoringIn(before).includes(id));
  const detail = 'the config now ignores or updates snapshots, so their comparisons cannot fail';
  return projects.length > 0 ? [{ kind: 'loosened', ...atConfig(after), projects, detail }] : [];
}
