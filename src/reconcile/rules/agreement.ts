import { isDeepStrictEqual } from 'node:util';
import type { Run } from '../../model/evidence.js';
import type { Rules } from '../../model/rules.js';

function rulesDifference(a: Rules, b: Rules): string | undefined {
  if (a.playwrightVersion !== b.playwrightVersion)
    return `one used Playwright ${a.playwrightVersion} and another ${b.playwrightVersion}`;
  // Each job of a matrix may have only its own project.
  for (const project of a.projects) {
    const other: Record<string, unknown> | undefined = b.projects.find(({ id }) => id === project.id);
    if (!other) return `one had the project "${project.id}", which the config does not give here`;
    const own: Record<string, unknown> = project;
    const field = Object.keys({ ...own, ...other }).find((name) => !isDeepStrictEqual(own[name], other[name]));
    if (field) return `the config gave them different values of ${field}${project.id && ` in project ${project.id}`}`;
  }
  // Jobs often tag their runs differently, which selects nothing unless a project greps.
  const greps = b.projects.some(({ grep, grepInvert }) => grep.length + grepInvert.length > 0);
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
