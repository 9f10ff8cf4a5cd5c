// Evidence for an inventory, without running Playwright.
import type { Execution, Run } from '../../src/model/evidence.js';
import type { Inventory, Leaf } from '../../src/model/inventory.js';
import { identityOf } from '../../src/model/leaf.js';
import type { Verdict } from '../../src/model/verdict.js';

export const IMPORT = "import { test, expect } from '@playwright/test';\n";
export const passing = (title: string) => `test('${title}', () => expect(1).toBe(1));\n`;

type Ending = 'passed' | 'skipped' | 'failed' | undefined;

/** A run in which each test ends as `endingOf` says. `undefined` leaves it out. */
export function runOf(
  inventory: Inventory,
  endingOf: (leaf: Leaf, project: string) => Ending = (leaf) => (leaf.parked ? 'skipped' : 'passed'),
  fields: Partial<Run> = {},
): Run {
  const executions = inventory.leaves.flatMap((leaf) =>
    leaf.projects.flatMap((project): Execution[] => {
      const status = endingOf(leaf, project);
      if (!status) return [];
      const failures = status === 'failed' ? [{ cause: 'assertion' as const, message: 'Expected: 2' }] : [];
      const expectedStatus = status === 'skipped' ? status : 'passed';
      const attempts = [{ status, assertions: 1, failures }];
      return [{ ...identityOf(leaf), project, repetition: 0, expectedStatus, attempts }];
    }),
  );
  return {
    format: 'leafproof-evidence',
    version: 1,
    id: 'id',
    startedAt: '2027-01-01T00:00:00Z',
    configFile: inventory.rules.configFile,
    status: 'passed',
    rules: inventory.rules,
    selection: { filters: [] },
    sources: inventory.sources,
    outputs: [],
    changedDuringRun: [],
    errors: [],
    executions,
    ...fields,
  };
}

/** Each finding's kind, with its test's title or else its file. */
export function summary({ findings }: Verdict): string[] {
  return findings.map(({ kind, file, titlePath }) => `${kind} ${titlePath?.join(' ') ?? file}`).sort();
}
