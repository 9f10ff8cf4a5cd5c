import { proveGreen } from '../../checks/gate/phases.js';
import { factsOfResults, policyOf } from '../../checks/judge.js';
import { inventoryOf } from '../../checks/scope.js';
import { git, gitRecords } from '../../host/git.js';
import { SHELL } from '../../host/process/programs.js';
import { runSupervised } from '../../host/process/supervised.js';
import type { Leaf } from '../../model/inventory.js';
import type { Verdict } from '../../model/verdict.js';
import { playwrightIn } from '../../project/project.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { build } from '../../workspace/build.js';
import { loadRules } from '../../workspace/listing.js';
import { runTests } from '../../workspace/run-tests.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';
import type { SubIssue, WorkItem } from '../trackers/work-item.js';
import { type DispatchContext, type DispatchFailure, faultsOf, historyOf } from './context.js';
import { findSubIssue, isNamedAfter, redOf } from './subjects.js';

export interface ScenarioFailure {
  message: string;
  /** The spec files and tags that failed, as far as they are known. */
  files?: string[];
  tags?: string[];
}

const OUTPUT_TAIL = 4_000;
/** More than is shown, since a secret that is cut in half would not be recognised. */
const KEPT_BYTES = 1 << 16;

const asTag = (name: string): string => (name.startsWith('@') ? name : `@${name}`);

function failureOf(verdict: Verdict): ScenarioFailure | undefined {
  const message = faultsOf(verdict);
  const files = verdict.findings.filter(({ severity }) => severity === 'error').map(({ file }) => file);
  return message === undefined ? undefined : { message, files };
}

async function checkCommand(
  { redactor }: DispatchContext,
  workspace: Workspace,
  command: string,
): Promise<ScenarioFailure | undefined> {
  const unbuilt = await build(workspace);
  if (unbuilt) return failureOf(verdictOf({ problems: [unbuilt] }));
  const { root: cwd, env = process.env, signal } = workspace.project;
  const options = { cwd, env, input: '', keepBytes: KEPT_BYTES, shell: SHELL, signal };
  const { exit, stdout, stderr } = await runSupervised(command, [], options);
  if (exit !== 0) {
    const output = redactor.redact(`${stdout}${stderr}`).slice(-OUTPUT_TAIL);
    return { message: `the scenario command exited ${exit}\n${output}` };
  }
  const dirty = await git(workspace.top, ['status', '--porcelain', '--untracked-files=no']);
  return dirty ? { message: `the scenarios left the tree unclean:\n${dirty}` } : undefined;
}

/** The tags share one run. Each is judged alone, so that a failure points to its sub-issue. */
async function checkTags(workspace: Workspace, tags: string[]): Promise<ScenarioFailure | undefined> {
  const { project } = workspace;
  const inventory = await inventoryOf(project, loadRules(playwrightIn(project)));
  const leaves = inventory.leaves.filter((leaf) => tags.some((tag) => leaf.tags.includes(tag)));
  const results = await runTests(workspace, { inventory, leaves });
  for (const tag of tags) {
    const only = (leaf: Leaf): boolean => leaf.tags.includes(tag);
    const facts = factsOfResults(project, inventory, results, { only });
    const failure = failureOf(verdictOf(facts, policyOf(project, { only })));
    if (failure) return { ...failure, tags: [tag], message: `scenario ${tag}: ${failure.message}` };
  }
  return undefined;
}

export function scenarioTags({ scenarios, subIssues }: WorkItem): string[] {
  return [...new Set([...scenarios, ...subIssues.flatMap((issue) => issue.scenarios)].map(asTag))];
}

/** A RED that no GREEN follows would land tests that never pass. */
export function redsWithoutGreen({ subIssues }: WorkItem): DispatchFailure[] {
  return subIssues
    .filter(({ kind, behavior }) => kind === 'red' && !findSubIssue(subIssues, { kind: 'green', behavior }))
    .map(({ id, behavior }) => ({ issue: id, cause: 'blocked', message: `no sub-issue is "GREEN: ${behavior}"` }));
}

/** Checks the behaviours together, since each was proven only beside those of earlier layers, and then the scenarios. */
export async function checkWhole(
  context: DispatchContext,
  work: WorkItem,
  commit: string,
  command?: string,
): Promise<ScenarioFailure | undefined> {
  const greens = work.subIssues.filter(({ kind }) => kind === 'green');
  const reds = (await historyOf(context))
    .filter((each) => greens.some((green) => isNamedAfter(each, redOf(green))))
    .map(({ id }) => id);
  const tags = scenarioTags(work);
  return context.testRuns(async () => {
    const broken = reds.length > 0 ? failureOf(await proveGreen(context.project, reds, commit)) : undefined;
    if (broken || (tags.length === 0 && !command)) return broken;
    return withWorkspace(context.project, async (workspace) => {
      await workspace.show({ commit });
      const failure = command ? await checkCommand(context, workspace, command) : undefined;
      return failure ?? (tags.length > 0 ? checkTags(workspace, tags) : undefined);
    });
  });
}

/** The sub-issue that names the failed scenario, else the GREEN whose RED wrote the failed file, else the last that built anything. */
export async function relevantSubIssue(
  context: DispatchContext,
  { subIssues }: WorkItem,
  { tags = [], files = [] }: ScenarioFailure,
): Promise<SubIssue | undefined> {
  const builders = subIssues.filter(({ kind }) => kind !== 'red');
  const named = builders.findLast(({ scenarios }) => scenarios.some((name) => tags.includes(asTag(name))));
  if (named) return named;
  const history = (await historyOf(context)).reverse();
  for (const { id, subject } of history) {
    const green = builders.find((issue) => issue.kind === 'green' && isNamedAfter({ subject }, redOf(issue)));
    const written = green
      ? await gitRecords(context.project.root, ['diff', '--name-only', '--relative', '-z', `${id}^`, id])
      : [];
    if (written.some((file) => files.includes(file))) return green;
  }
  const newestFirst = history.flatMap((commit) => builders.filter((issue) => isNamedAfter(commit, issue)));
  return newestFirst.find(({ kind }) => kind === 'green') ?? newestFirst[0];
}
