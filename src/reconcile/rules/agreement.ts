import { isDeepStrictEqual } from 'node:util';
import type { Run } from '../../model/evidence.js';
import type { Rules } from '../../model/rules.js';

function rulesDifference(a: Rules, b: Rules): string | undefined {
  if (a.playwrightVersion !== b.playwrightVersion)
    return `one used Playwright ${a.playwrightVersion} and another ${b.playwrightVersion}`;
  const ids = [a, b].map(({ projects }) => projects.map(({ id }) => id).join(', '));
  if (ids[0] !== ids[1]) return `the config gave one the projects [${ids[0]}] and another [${ids[1]}]`;
  for (const [index, project] of a.projects.entries()) {
    const other: Record<string, unknown> = b.projects[index] ?? {};
    const own: Record<string, unknown> = project;
    const field = Object.keys({ ...own, ...other }).find((name) => !isDeepStrictEqual(own[name], other[name]));
    if (field) return `the config gave them different values of ${field}${project.id && ` in project ${project.id}`}`;
  }
  // Jobs often tag their runs differently, which selects nothing unless a project greps.
  const greps = a.projects.some(({ grep, grepInvert }) => grep.length + grepInvert.length > 0);
  const fields = ['rootDir', 'tsconfig', ...(greps ? (['tags'] as const) : [])] as const;
  const field = fields.find((name) => !isDeepStrictEqual(a[name], b[name]));
  return field && `the config gave them different values of ${field}`;
}

export function differentCommits(runs: Run[]): string | undefined {
  const commits = [...new Set(runs.flatMap(({ git }) => git?.commit?.slice(0, 10) ?? []))];
  return commits.length > 1 ? `they were made on different commits (${commits.join(', ')})` : undefined;
}

/** Why the runs cannot be added up, if they cannot. */
export function disagreement(runs: Run[], rules: Rules): string | undefined {
  return differentCommits(runs) ?? runs.map((run) => rulesDifference(run.rules, rules)).find(Boolean);
}
