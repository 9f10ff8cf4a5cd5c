import { type DispatchOptions, type DispatchResult, dispatch, planLayers } from '../driver/dispatch/dispatch.js';
import { LeafproofError } from '../model/errors.js';
import { inertLine, inertLines } from '../model/text.js';
import type { Invocation } from './invocation.js';
import { printJson, printLog } from './print.js';

interface DispatchFlags extends Partial<DispatchOptions> {
  agentArg?: string[];
  dryRun?: boolean;
  format: 'terminal' | 'json';
}

async function printLayers(options: DispatchFlags & { workId: string }): Promise<number> {
  const { layers, blocked } = await planLayers(options);
  const named = [
    ...layers.map((issues, index) => ({ name: `Layer ${index + 1}`, issues })),
    { name: 'Blocked', issues: blocked },
  ];
  if (options.format === 'json') printJson({ layers, blocked });
  else
    for (const { name, issues } of named.filter((each) => each.issues.length > 0))
      console.log([name, ...issues.map(({ id, title }) => inertLine(`  ${id}  ${title}`))].join('\n'));
  return 0;
}

function printResult({ workId, status, branch, head, failures }: DispatchResult): void {
  for (const { issue = workId, cause, message, keptAt } of failures) {
    const kept = keptAt ? `\nIts work is kept in ${keptAt}` : '';
    console.log(inertLines(`${issue} (${cause}): ${message}${kept}`).join('\n  '));
  }
  console.log(inertLine(`${status} ${workId}: ${branch} is at ${head.slice(0, 10)}`));
}

export async function dispatchCommand({
  flags,
  operands: [workId = ''],
  signal,
}: Invocation<DispatchFlags>): Promise<number> {
  const options = { ...flags, workId, signal };
  const { agent, agentArg: agentArgs, dryRun, format } = options;
  if (dryRun) return printLayers(options);
  if (!agent) throw new LeafproofError('usage', 'dispatch needs --agent, or --dry-run.');
  const result = await dispatch({ ...options, agent, agentArgs, log: printLog });
  if (format === 'json') printJson(result);
  else printResult(result);
  if (result.failures.length === 0) return 0;
  return result.failures.some(({ cause }) => cause === 'agent') ? 3 : 1;
}
