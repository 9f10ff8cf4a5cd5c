// Runs one version's tests on either version's product code.
import { byFile, groupBy, memoize } from '../../model/collections.js';
import type { Execution } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { rebaseRun } from '../../model/rebase.js';
import type { TestTrial } from '../../reconcile/rules/crossed.js';
import { attemptsOf, stateOf } from '../../reconcile/slot-state.js';
import { ELEMENT_NOT_READY } from '../../reporter/error-text.js';
import { textIn } from '../../scope/inventory.js';
import type { TestResults } from '../../workspace/run/plan.js';
import { runTests } from '../../workspace/run-tests.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type SuiteAtCommit, showCommit } from './commits.js';

const SHARES_STATE = /\b(serial|beforeAll)\b/;
/** Node's and Playwright's words, as a run records them. */
const MISSING_MODULE =
  /Cannot find (module|package)|does not provide an export named|Named export .* not found|\(0 ?, .*\) is not a function/;
const MISSING_ELEMENT =
  /element\(s\) not found|^(locator|page)\.(?!goto|wait|eval)\w+: (Test t|T)imeout|^locator\.waitFor: |toHaveCount[\s\S]*Received: +0$/m;

/** Runs `wanted`, which are tests of `suite`, at `commit`. A failure is tried again, so that no verdict rests on chance. */
export async function runChosen(
  workspace: Workspace,
  commit: string,
  suite: SuiteAtCommit,
  wanted: Leaf[],
  projects: string[] | undefined,
): Promise<TestResults> {
  if (wanted.length === 0) return { evidence: [], problems: [], notes: [] };
  await showCommit(workspace, commit);
  const { inventory } = suite;
  const [chosen, files] = [new Set(wanted), new Set(wanted.map(({ file }) => file))];
  // Such a test may need those before it.
  const runsWhole = memoize((file) => files.has(file) && SHARES_STATE.test(textIn(suite, file) ?? ''));
  const leaves = inventory.leaves.filter((leaf) => chosen.has(leaf) || runsWhole(leaf.file));
  return runTests(workspace, { inventory, leaves, projects, retries: 1 });
}

function trialOf(executions: Execution[]): TestTrial | undefined {
  const inState = (...states: string[]): Execution[] => executions.filter((each) => states.includes(stateOf([each])));
  const failed = inState('failed', 'timedOut', 'unexpected-pass');
  const failures = failed.flatMap((each) => attemptsOf([each]).at(-1)?.failures ?? []);
  const text = failures.map(({ message }) => message).join('\n');
  const message = failures.findLast(({ cause }) => cause !== 'timeout')?.message ?? failures[0]?.message;
  // A server that is down says nothing about what it would have answered.
  if (failures.some(({ cause }) => cause === 'connection')) return { result: 'not-run', message };
  if (failed.length > 0) {
    if (MISSING_MODULE.test(text)) return { result: 'failed', message, lacked: 'module' };
    const lacksElement = failures.every(({ cause, message }) => cause === 'timeout' || MISSING_ELEMENT.test(message));
    const isOnlyMissing = lacksElement && MISSING_ELEMENT.test(text) && !text.includes(ELEMENT_NOT_READY);
    return { result: 'failed', message, ...(isOnlyMissing && { lacked: 'element' }) };
  }
  if (inState('never-started', 'interrupted').length > 0) return undefined;
  if (inState('flaky').length > 0) return { result: 'flaky' };
  return inState('passed', 'expected-failure').length > 0 ? { result: 'passed' } : undefined;
}

/** How each test of `suite` did in a run. */
export function trialsIn({ evidence, problems }: TestResults, { inventory }: SuiteAtCommit): (test: Leaf) => TestTrial {
  const runs = evidence.flatMap((item) => ('rules' in item ? rebaseRun(item, inventory.configDir) : []));
  const executions = groupBy(
    runs.flatMap((run) => run.executions),
    (execution) => [titleKey(execution)],
  );
  const errors = runs.flatMap((run) => run.errors);
  const errorsIn = byFile(errors.map(({ at, message }) => ({ file: at?.file ?? '', message })));
  const [ofBuild] = problems.map(({ cause, detail }) => [cause, detail].filter(Boolean).join('\n'));
  return (test) => {
    const trial = trialOf(executions.get(titleKey(test)) ?? []);
    if (trial) return trial;
    const [unloaded] = errorsIn(test.file);
    if (unloaded) return { result: 'failed', message: unloaded.message, lacked: 'module' };
    return { result: 'not-run', message: ofBuild ?? errors[0]?.message ?? 'It was skipped, or never started.' };
  };
}
