import { previewWorkflow, workflow } from '../driver/workflows/engine.js';
import type { WorkflowOptions } from '../driver/workflows/workflow.js';
import type { Invocation } from './invocation.js';
import { printJson, printLog } from './print.js';

type WorkflowFlags = Omit<WorkflowOptions, 'agent'> & {
  agent?: WorkflowOptions['agent'] | 'none';
  agentArg?: string[];
};

export async function workflowCommand({ flags, operands, signal }: Invocation<WorkflowFlags>): Promise<number> {
  const [name = '', ...paths] = operands;
  const { agent, agentArg: agentArgs, ...rest } = flags;
  const options = { ...rest, paths, agentArgs, signal, log: printLog };
  if (agent === 'none') {
    process.stdout.write(await previewWorkflow(name, options));
    return 0;
  }
  const result = await workflow(name, { ...options, agent });
  for (const line of [...result.summary, `${result.status}: ${result.files.join(', ')}`]) printLog(line);
  printJson(result);
  return result.passed ? 0 : 1;
}
