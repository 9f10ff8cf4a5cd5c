import { type InitOptions, type InitResult, init } from '../checks/init/init.js';
import { inertLine } from '../model/text.js';
import { type Block, indent, joinBlocks } from '../output/blocks.js';
import type { Invocation } from './invocation.js';
import { printJson } from './print.js';

function outcomeBlock({ status, reason, config, line }: InitResult): Block {
  if (status === 'added') return [`Added ${line} to ${config}.`];
  if (status === 'present') return [`${config} already has the reporter.`];
  return [
    `Did not edit ${config ?? 'the Playwright config'}: ${reason}.`,
    'Add this to its `reporter` array, after your other reporters:',
    ...indent([`${line},`]),
    'Or use `npx leafproof run`, which needs no change to the config.',
  ];
}

export async function initCommand({
  flags,
}: Invocation<InitOptions & { format: 'terminal' | 'json' }>): Promise<number> {
  const result = await init(flags);
  const blocks = [
    outcomeBlock(result),
    result.installed ? [] : ['Playwright cannot load the reporter until leafproof is installed in this project.'],
    ...result.ci.map(({ system, first, step, pipeline }) => [
      ...(first
        ? [`${system} runs shards, and no shard can be verified alone.`, ...first, 'End that job with:']
        : [`In ${system === 'shell' ? 'CI' : system}, add this after the step that runs Playwright:`]),
      ...indent(step.split('\n')),
      ...(pipeline ? ['A whole pipeline that does so:', ...indent(pipeline.trimEnd().split('\n'))] : []),
    ]),
    ["Playwright's --reporter flag replaces the config's reporters. Where you pass it, add ,leafproof/reporter"],
  ];
  if (flags.format === 'json') printJson(result);
  else process.stdout.write(joinBlocks(blocks.map((block) => block.map(inertLine))));
  return 0;
}
