// Which tests and projects a lane selects.
import path from 'node:path';
import { memoize } from './collections.js';
import { LeafproofError } from './errors.js';
import { globMatcher } from './globs.js';
import type { Inventory, Leaf, Unresolved } from './inventory.js';
import { withinAny } from './paths.js';
import { projectsMatching, supportOf, withSupport } from './projects.js';
import type { Rules } from './rules.js';
import type { Lane } from './settings.js';

/** Takes a file from the project root. A name such as `(auth)` or `[id]` counts as it is spelt, and as a glob. */
export function lanePathMatcher({ paths = [] }: Lane): (file: string) => boolean {
  const matcherOf = (given: string[]): ((file: string) => boolean) => {
    const names = given.map((name) => path.posix.normalize(name).replace(/\/$/, ''));
    const isSpelt = withinAny(names);
    // Each glob is tried on each file, and a lane may list thousands of plain names.
    const matchesGlob = globMatcher(names.filter((name) => /[^\w./-]/.test(name)));
    return (file) => names.length > 0 && (isSpelt(file) || matchesGlob(file));
  };
  const wanted = paths.filter((name) => !name.startsWith('!'));
  const isWanted = matcherOf(wanted);
  const isExcepted = matcherOf(paths.filter((name) => name.startsWith('!')).map((name) => name.slice(1)));
  return memoize((file) => (wanted.length === 0 || isWanted(file)) && !isExcepted(file));
}

/** As Playwright reads --grep: any letter case, unless it is written between slashes. */
export function grepMatcher(pattern: string): (text: string) => boolean {
  const [, regex = pattern, flags = 'i'] = /^\/(.*)\/([gi]*)$/.exec(pattern) ?? [];
  const expression = new RegExp(regex, flags);
  // Unlike `test`, `search` starts at 0 whatever the flags.
  return (text) => text.search(expression) >= 0;
}

function titleMatcher(
  { rules, configDir }: Inventory,
  { grep, grepInvert }: Lane,
): (leaf: Leaf, id: string) => boolean {
  if (!grep && !grepInvert) return () => true;
  const wanted = grep ? grepMatcher(grep) : undefined;
  const unwanted = grepInvert ? grepMatcher(grepInvert) : undefined;
  const names = new Map(rules.projects.map(({ id, name }) => [id, name]));
  const fromRootDir = memoize((file) => path.relative(path.join(configDir, rules.rootDir), file));
  return ({ file, titlePath, tags, grepText, listed }, id) => {
    const text = grepText ?? [...titlePath, ...(listed ? tags : [])].join(' ');
    const subject = [names.get(id), fromRootDir(file), ...rules.tags, text].join(' ');
    return wanted?.(subject) !== false && !unwanted?.(subject);
  };
}

/** Ids of the projects that --project selects with `names`. Projects that share a name are told apart by their ids. */
export function matchingProjectIds(names: string[], rules: Rules): string[] {
  const ids = names.flatMap((name) => {
    const named = projectsMatching(name, rules);
    return named.length > 0 ? named : rules.projects.map(({ id }) => id).filter((id) => id === name);
  });
  return [...new Set(ids)];
}

/** As `matchingProjectIds`, but a name that selects nothing is refused. */
export function projectIdsNamed(names: string[], rules: Rules): string[] {
  const unknown = names.find((name) => matchingProjectIds([name], rules).length === 0);
  if (unknown === undefined) return matchingProjectIds(names, rules);
  const known = [...new Set(rules.projects.map(({ name }) => `"${name}"`))].join(', ');
  throw new LeafproofError('usage', `No project is named "${unknown}". There are: ${known}.`);
}

/** Ids of the projects that the lane starts Playwright with. `named` narrows them, as --project does. */
export function laneProjects(rules: Rules, lane: Lane, named: string[] = []): string[] {
  const own = lane.projects?.length
    ? matchingProjectIds(lane.projects, rules)
    : rules.projects.filter((project) => project.default).map(({ id }) => id);
  const reached = withSupport(own, rules);
  return named.length > 0 ? matchingProjectIds(named, rules).filter((id) => reached.has(id)) : own;
}

/**
 * The inventory with only the tests and unresolved files that `lane` runs, each in only the projects that it runs them
 * in. The inventory must be that of the lane's config and constants.
 */
export function selectLane(inventory: Inventory, lane: Lane, named?: string[]): Inventory {
  const started = new Set(laneProjects(inventory.rules, lane, named));
  const inPaths = lanePathMatcher(lane);
  const isNamed = withinAny(inventory.paths);
  const matchesTitle = titleMatcher(inventory, lane);
  const chosenIn = (site: Leaf | Unresolved): string[] =>
    inPaths(site.file) && isNamed(site.file)
      ? site.projects.filter((id) => started.has(id) && (!('titlePath' in site) || matchesTitle(site, id)))
      : [];
  const chosen = new Map([...inventory.leaves, ...inventory.unresolved].map((site) => [site, chosenIn(site)]));
  // Playwright runs setup and teardown projects unfiltered, for each project that has a test left.
  const certain = [...chosen].filter(([site]) => 'titlePath' in site || !(lane.grep || lane.grepInvert));
  const support = supportOf(
    certain.flatMap(([, ids]) => ids),
    inventory.rules,
  );
  const narrowed = <T extends Leaf | Unresolved>(site: T): T[] => {
    const projects = site.projects.filter((id) => support.has(id) || chosen.get(site)?.includes(id));
    return projects.length > 0 ? [{ ...site, projects }] : [];
  };
  return {
    ...inventory,
    leaves: inventory.leaves.flatMap(narrowed),
    unresolved: inventory.unresolved.flatMap(narrowed),
  };
}
