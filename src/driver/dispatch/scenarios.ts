import { proveGreen } from '../../checks/gate/phases.js';
import { judge } from '../../checks/judge.js';
import { git, gitRecords } from '../../host/git.js';
import { configPath } from '../../host/playwright.js';
import { runSupervised } from '../../host/process/supervised.js';
import type { Leaf } from '../../model/inventory.js';
import { escapeRegExp } from '../../model/regexp.js';
import type { Verdict } from '../../model/verdict.js';
import { openProject } from '../../project/project.js';
import { record } from '../../workspace/record.js';
import { withCheckout } from '../../workspace/tree/checkout.js';
import { envInCopy } from '../../workspace/tree/environment.js';
import { inCopy } from '../../workspace/tree/paths.js';
import type { SubIssue, WorkItem } from '../trackers/work-item.js';
import { type Context, type Failure, faultsOf, historyOf } from './context.js';
import { findSubIssue, isNamedAfter, redOf } from './subjects.js';

export interface ScenarioFailure {
  message: string;
  /** The spec files and tags that failed, as far as they are known. */
  files: string[];
  tags: string[];
}

const OUTPUT_TAIL = 4_000;

const asTag = (name: string): string => (name.startsWith('@') ? name : `@${name}`);

function failureOf(verdict: Verdict, tags: string[] = []): ScenarioFailure | undefined {
  const message = faultsOf(verdict);
  return message === undefined
    ? undefined
    : { message, tags, files: verdict.findings.filter(({ severity }) => severity === 'error').map(({ file }) => file) };
}

function runScenarios(
  { top, project }: Context,
  commit: string,
  tags: string[],
  command?: string,
): Promise<ScenarioFailure | undefined> {
  return withCheckout(top, commit, async (folder) => {
    const mirror = { original: top, copy: folder };
    const { signal } = project;
    const env = envInCopy(project.env ?? process.env, mirror);
    if (command) {
      const { exit, stdout, stderr } = await runSupervised('sh', ['-c', command], {
        cwd: inCopy(mirror, project.root),
        env,
        input: '',
        keepBytes: OUTPUT_TAIL,
        signal,
      });
      if (exit !== 0)
        return {
          message: `the scenario command exited ${exit}\n${`${stdout}${stderr}`.slice(-OUTPUT_TAIL)}`,
          files: [],
          tags: [],
        };
    }
    // Each tag runs alone, so that one which no test carries fails too.
    for (const tag of tags) {
      const opened = await openProject({
        projectRoot: inCopy(mirror, project.root),
        config: inCopy(mirror, configPath(project.config)),
        env,
        signal,
      });
      const checkout = { ...opened, settings: project.settings, waivers: project.waivers };
      const grep = `--grep=/${escapeRegExp(tag)}(\\s|$)/`;
      const only = (leaf: Leaf): boolean => leaf.tags.includes(tag);
      const failure = failureOf(
        await judge(checkout, await record(checkout, [grep, '--pass-with-no-tests']), { only }),
        [tag],
      );
      if (failure) return { ...failure, message: `scenario ${tag}: ${failure.message}` };
    }
    const dirty = await git(folder, ['status', '--porcelain', '--untracked-files=no']);
    return dirty ? { message: `the scenarios left the tree unclean:\n${dirty}`, files: [], tags: [] } : undefined;
  });
}

export function scenarioTags({ scenarios, subIssues }: WorkItem): string[] {
  return [...new Set([...scenarios, ...subIssues.flatMap((issue) => issue.scenarios)].map(asTag))];
}

/** A RED that no GREEN follows would land tests that never pass. */
export function redsWithoutGreen({ subIssues }: WorkItem): Failure[] {
  return subIssues
    .filter(({ kind, behavior }) => kind === 'red' && !findSubIssue(subIssues, { kind: 'green', behavior }))
    .map(({ id, behavior }) => ({ issue: id, cause: 'blocked', message: `no sub-issue is "GREEN: ${behavior}"` }));
}

/** Checks the behaviours together, since each was proven only beside those of earlier layers, and then the scenarios. */
export async function checkWhole(
  context: Context,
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
    return broken ?? (tags.length > 0 || command ? runScenarios(context, commit, tags, command) : undefined);
  });
}

/** The sub-issue that names the failed scenario, else the GREEN whose RED wrote the failed file, else the last that built anything. */
export async function relevantSubIssue(
  context: Context,
  { subIssues }: WorkItem,
  { tags, files }: ScenarioFailure,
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
