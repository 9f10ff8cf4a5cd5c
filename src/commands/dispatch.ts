import { type DispatchOptions, dispatch, planLayers } from '../driver/dispatch/dispatch.js';
import { LeafproofError } from '../model/errors.js';
import { inertLine, inertLines } from '../output/inert.js';
import type { Invocation } from './invocation.js';
import { printJson } from './print.js';

type Flags = Omit<DispatchOptions, 'agent'> &
  Partial<Pick<DispatchOptions, 'agent'>> & { agentArg?: string[]; dryRun?: boolean; format: string };

async function printLayers(options: Flags): Promise<number> {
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

export async function dispatchCommand({ flags, operands: [workId = ''], signal }: Invocation): Promise<number> {
  const options = { ...(flags as unknown as Flags), workId, signal };
  const { agent, agentArg: agentArgs, dryRun, format } = options;
  if (dryRun) return printLayers(options);
  if (!agent) throw new LeafproofError('usage', 'dispatch needs --agent, or --dry-run.');
  const result = await dispatch({ ...options, agent, agentArgs, log: (line) => console.error(inertLine(line)) });
  if (format === 'json') printJson(result);
  else {
    for (const { issue, cause, message, keptAt } of result.failures)
      console.log(
        inertLines(`${issue ?? workId} (${cause}): ${message}${keptAt ? `\nIts work is kept in ${keptAt}` : ''}`).join(
          '\n  ',
        ),
      );
    console.log(inertLine(`${result.status} ${workId}: ${result.branch} is at ${result.head.slice(0, 10)}`));
  }
  if (result.failures.length === 0) return 0;
  return result.failures.some(({ cause }) => cause === 'agent') ? 3 : 1;
}
