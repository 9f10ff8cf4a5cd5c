import type { Run } from './evidence.js';
import { projectsNamedBy } from './filters.js';
import type { Rules } from './rules.js';
import { escapeRegExp } from './text.js';

/** Ids of the setup and teardown projects that running the projects `ids` pulls in. */
export function supportOf(ids: Iterable<string>, { projects }: Rules): Set<string> {
  const support = new Set<string>();
  const reached = new Set(ids);
  for (const id of reached) {
    const project = projects.find((each) => each.id === id);
    const names = [...(project?.dependencies ?? []), project?.teardown];
    for (const needed of projects.filter(({ name }) => names.includes(name))) {
      support.add(needed.id);
      reached.add(needed.id);
    }
  }
  return support;
}

/** Ids of all the setup and teardown projects. */
export function supportProjects(rules: Rules): Set<string> {
  return supportOf(
    rules.projects.map(({ id }) => id),
    rules,
  );
}

export function withSupport(ids: string[] | Set<string>, rules: Rules): Set<string> {
  return new Set([...ids, ...supportOf(ids, rules)]);
}

/** The ids that Playwright's --project selects with `name`: any letter case, and `*` as a wildcard. */
export function projectsMatching(name: string, { projects }: Rules): string[] {
  const pattern = new RegExp(`^${name.split('*').map(escapeRegExp).join('.*')}$`, 'i');
  return projects.filter((project) => pattern.test(project.name)).map(({ id }) => id);
}

/** A project with `default: false` is owed once it is named: by the policy, or by a run. */
export function owedProjects(rules: Rules, runs: Run[], named: string[] | undefined): Set<string> {
  if (named) return withSupport(named, rules);
  const ids = new Set(rules.projects.filter((project) => project.default).map(({ id }) => id));
  for (const run of runs) for (const { project } of run.executions) ids.add(project);
  for (const name of runs.flatMap(projectsNamedBy)) for (const id of projectsMatching(name, rules)) ids.add(id);
  return withSupport(ids, rules);
}

/** Gives a test of whether a leaf runs only in setup and teardown projects. */
export function supportLeafCheck(rules: Rules): (leaf: { projects: string[] }) => boolean {
  const support = supportProjects(rules);
  return ({ projects }) => projects.length > 0 && projects.every((id) => support.has(id));
}
