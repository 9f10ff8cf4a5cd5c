import path from 'node:path';
import { z } from 'zod';
import { byFile, groupBy } from '../../model/collections.js';
import { type Attempt, type Execution, type Run, statusSchema } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import { relativePath } from '../../model/paths.js';
import { supportProjects } from '../../model/projects.js';
import type { Rules } from '../../model/rules.js';
import { errorText, errorTextCleaner } from '../error-text.js';
import { causeByMessage } from '../failure-cause.js';
import { importedRun, type LocalCheckout, NO_HASHES, relativeThere } from './origin.js';

const resultSchema = z.object({ title: z.string(), status: statusSchema, message: z.string().nullish() });

export const teaReportSchema = z.object({
  schemaVersion: z.literal(1),
  projectRoot: z.string().default(''),
  productionFilesTouched: z.array(z.string()),
  files: z.array(z.object({ file: z.string(), loadError: z.string().nullish(), tests: z.array(resultSchema) })),
});

export type TeaReport = z.infer<typeof teaReportSchema>;

const LIMITS = [
  `A tea-atdd-red-check report ${NO_HASHES}`,
  'A tea-atdd-red-check report names no projects and keeps only the last attempt and its first error: results were counted against projects and repetitions.',
  'A tea-atdd-red-check report has no locations: an error was judged by its message, which an imitation or a failure in a hook can share.',
];

/** A leaf has one result for each project and repetition, and the report does not say which is which. */
function* slotsOf(leaf: Leaf, { projects }: Rules): Generator<Pick<Execution, 'project' | 'repetition'>, undefined> {
  for (const { id, repeatEach } of projects.filter((project) => project.default && leaf.projects.includes(project.id)))
    for (let repetition = 0; repetition < repeatEach; repetition++) yield { project: id, repetition };
}

/** Converts the report of `tea-atdd-red-check`. `leaves` have paths from the config's folder. */
export function runOfTea(report: TeaReport, id: string, checkout: LocalCheckout, leaves: Leaf[]): Run {
  const { root, configDir, rules } = checkout;
  const clean = errorTextCleaner(report.projectRoot || root, [], configDir);
  const attemptOf = ({ status, message }: z.infer<typeof resultSchema>): Attempt => {
    const text = errorText({ message: message ?? '' });
    return {
      status,
      failures: text || status === 'failed' ? [{ cause: causeByMessage(text), message: clean(text) }] : [],
    };
  };
  const errors: Run['errors'] = report.productionFilesTouched.map((file) => ({
    message: `The run changed the production file ${file}`,
  }));
  const executions: Execution[] = [];
  const support = supportProjects(rules);
  const setupLeaves = leaves.filter(({ projects }) => projects.some((project) => support.has(project)));
  const leavesIn = byFile(leaves);
  for (const { file: named, loadError, tests } of report.files) {
    const file = relativePath(configDir, path.resolve(root, relativeThere(report.projectRoot, named)));
    if (typeof loadError === 'string')
      errors.push({ message: clean(errorText({ message: loadError })), at: { file, line: 1, column: 1 } });
    // Each file is run alone, so its results include those of the setup projects.
    const candidates = [...new Set([...leavesIn(file), ...setupLeaves])];
    const unfilled = new Map(candidates.map((leaf) => [leaf, slotsOf(leaf, rules)]));
    const byTitle = groupBy(candidates, ({ titlePath }) => titlePath.slice(-1));
    for (const test of tests) {
      const [leaf, namesake] = byTitle.get(test.title) ?? [];
      const slot = leaf ? unfilled.get(leaf)?.next().value : { project: rules.projects[0]?.id ?? '', repetition: 0 };
      if (namesake || !slot) throw new Error(`it gives only titles, and "${test.title}" is not unique in ${named}`);
      executions.push({
        ...(leaf ? identityOf(leaf) : { file, titlePath: [test.title], line: 1, column: 1 }),
        ...slot,
        expectedStatus: test.status === 'skipped' ? 'skipped' : 'passed',
        attempts: [attemptOf(test)],
      });
    }
  }
  return importedRun(
    {
      id,
      importedFrom: 'tea-atdd-red-check',
      limits: LIMITS,
      // The report has no time and no ending of its own.
      startedAt: new Date(0).toISOString(),
      status: errors.length > 0 ? 'failed' : 'passed',
      selection: { filters: [] },
      errors,
      executions,
    },
    { rootDir: report.projectRoot },
    checkout,
  );
}
