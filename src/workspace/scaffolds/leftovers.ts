// Finds the scaffolds that are red only from what another left on disk or in a server.
import type { Attempt, Execution, Run } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import { rebaser } from '../../model/rebase.js';
import type { TestResults } from '../run/plan.js';

/** So few are each run alone, which also clears one that has leftovers on both sides of it. */
const FEW = 4;
/** The lines in which a failure shows what the product gave. */
const RECEIVED = /^(Received|\+ ).*/gm;

const FROM_LEFTOVERS = {
  kind: 'not-red',
  cause: 'it passes alone, and failed only on what another scaffold left on disk or in the server',
  remedy: 'Assert on behaviour that does not exist yet, and give each scaffold its own data.',
} as const;

function runIn({ evidence }: TestResults): Run | undefined {
  return evidence.find((item) => 'executions' in item);
}

function outcomeOf({ status, failures }: Attempt): string {
  return JSON.stringify([status, failures.map(({ at, message }) => [at?.line, message.match(RECEIVED)])]);
}

/**
 * Runs the scaffolds that may share state again in reverse, and then alone each that ended differently. Only a pass
 * alone counts, since the other order has leftovers too. `rerun` starts from a fresh workspace.
 */
export async function withoutLeftovers(
  results: TestResults,
  sharing: Leaf[],
  configDir: string,
  rerun: (leaves: Leaf[]) => Promise<TestResults>,
): Promise<TestResults> {
  const first = runIn(results);
  if (!first) return results;
  const fromRoot = rebaser(configDir).leaf;
  const executionsOf = (leaf: Leaf, { executions }: Run): Execution[] =>
    executions.filter((execution) => titleKey(fromRoot(execution)) === titleKey(leaf));
  const attemptsOf = (leaf: Leaf, run: Run): Attempt[] => executionsOf(leaf, run).flatMap(({ attempts }) => attempts);
  const outcomesOf = (leaf: Leaf, run: Run): string => attemptsOf(leaf, run).map(outcomeOf).sort().join();
  const has = (wanted: Attempt['status'], leaf: Leaf, run: Run): boolean =>
    attemptsOf(leaf, run).some(({ status }) => status === wanted);

  const red = sharing.filter((leaf) => has('failed', leaf, first) && !has('passed', leaf, first));
  const reversed = red.length > FEW ? runIn(await rerun(red.toReversed())) : undefined;
  const suspects = red.filter((leaf) => !reversed || outcomesOf(leaf, reversed) !== outcomesOf(leaf, first));

  const problems = [...results.problems];
  let { executions, errors } = first;
  for (const leaf of suspects) {
    const again = await rerun([leaf]);
    const alone = runIn(again);
    // Its red stays unconfirmed, and the rest would fare no better.
    if (!alone) return again;
    if (attemptsOf(leaf, alone).length === 0) {
      errors = [...errors, { message: `${leaf.file} could not be run again to confirm its red.` }, ...alone.errors];
      break;
    }
    if (!has('passed', leaf, alone)) continue;
    const replaced = new Set(executionsOf(leaf, first));
    executions = [...executions.filter((execution) => !replaced.has(execution)), ...executionsOf(leaf, alone)];
    problems.push({ ...FROM_LEFTOVERS, ...identityOf(leaf) });
  }
  return { ...results, problems, evidence: [{ ...first, executions, errors }] };
}
