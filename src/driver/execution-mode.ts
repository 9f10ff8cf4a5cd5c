import { LeafproofError } from '../model/errors.js';

/** In the order of falling back. */
const MODES = ['agent-team', 'subagent', 'sequential'] as const;
export type ExecutionMode = (typeof MODES)[number];
type Choice = ExecutionMode | 'auto';

/** Hyphens, slashes and inner dots join words, so "auto-save" and "src/auto.ts" hold no "auto". */
function wholeWord(pattern: string): RegExp {
  const joiner = String.raw`[\p{L}\p{N}_/\\-]`;
  return new RegExp(String.raw`(?<!${joiner}|\w\.)(?:${pattern})(?!${joiner}|\.\w)`, 'iu');
}

const WORDING: [Choice, string][] = [
  ['agent-team', String.raw`agent(?:\s*|-)teams?`],
  ['subagent', String.raw`sub(?:\s*|-)agents?`],
  ['sequential', 'sequential'],
  ['auto', 'auto'],
];

export async function resolveExecutionMode(
  { configured, probe, request }: { configured: Choice; probe: boolean; request: string },
  agent: { name: string; supports(mode: ExecutionMode): Promise<boolean> },
): Promise<{ mode: ExecutionMode; why: string }> {
  const worded = WORDING.find(([, pattern]) => wholeWord(pattern).test(request))?.[0];
  const wanted = worded ?? configured;
  const source = worded ? `the request asks for ${wanted}` : `tea_execution_mode is ${wanted}`;
  if (wanted === 'auto' && !probe) return { mode: 'subagent', why: `${source}, and tea_capability_probe is off` };

  const candidates = MODES.slice(wanted === 'auto' ? 0 : MODES.indexOf(wanted));
  for (const [index, mode] of (probe ? candidates : candidates.slice(0, 1)).entries()) {
    if (!(await agent.supports(mode))) continue;
    const lacking = candidates.slice(0, index).join(' or ');
    return { mode, why: lacking ? `${source}, and the ${agent.name} agent does not support ${lacking}` : source };
  }
  throw new LeafproofError(
    'config',
    `The ${agent.name} agent does not support ${wanted}, but ${source}. Choose another mode, or turn on tea_capability_probe to fall back.`,
  );
}
