import { gitRecords } from '../../host/git.js';
import type { SubIssue, WorkItem } from '../trackers/work-item.js';
import { type DispatchContext, historyOf } from './context.js';
import { asTag, type ScenarioFailure } from './scenarios.js';
import { isNamedAfter, redOf } from './subjects.js';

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
