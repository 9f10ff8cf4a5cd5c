import type { Run } from '../model/evidence.js';
import type { Rules } from '../model/rules.js';

/** `ids`, with the setup and teardown projects that running them pulls in. */
export function withSupport(ids: Iterable<string>, { projects }: Rules): Set<string> {
  const all = new Set(ids);
  for (const id of all) {
    const project = projects.find((each) => each.id === id);
    const names = [...(project?.dependencies ?? []), project?.teardown];
    for (const needed of projects) if (names.includes(needed.name)) all.add(needed.id);
  }
  return all;
}

/** Ids of the setup and teardown projects. */
export function supportProjects({ projects }: Rules): Set<string> {
  const names = new Set(projects.flatMap(({ dependencies, teardown }) => [...dependencies, teardown]));
  return new Set(projects.filter(({ name }) => names.has(name)).map(({ id }) => id));
}

/** A project with `default: false` is owed once it is named: by the policy, or by a run that ran it. */
export function owedProjects(rules: Rules, runs: Run[], named: string[] | undefined): Set<string> {
  if (named) return withSupport(named, rules);
  const ids = new Set(rules.projects.filter((project) => project.default).map(({ id }) => id));
  for (const run of runs) for (const { project } of run.executions) ids.add(project);
  return withSupport(ids, rules);
}
