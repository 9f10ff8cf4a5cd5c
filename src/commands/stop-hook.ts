import { hash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { commandLine } from '../checks/init/ci-step.js';
import { type VerifyOptions, verify } from '../checks/verify.js';
import { git } from '../host/git.js';
import { lazyRedact } from '../host/redactor.js';
import { messageOf } from '../model/errors.js';
import { parseJson } from '../model/json.js';
import { holds } from '../model/paths.js';
import { inertLine, plural, shorten } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { groupFindings, resultSentence } from '../output/wording.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printJson } from './print.js';

type StopHookFlags = VerifyOptions & { maxBlocks: number };

const MAX_GROUPS = 5;
const MAX_PLACES = 3;
const MAX_LINE = 300;

const inputSchema = z.object({
  session_id: z.string().optional(),
  stop_hook_active: z.boolean().optional(),
  cwd: z.string().optional(),
  background_tasks: z.array(z.looseObject({ type: z.unknown().optional() })).catch([]),
});
type HookInput = z.infer<typeof inputSchema>;

async function readInput(): Promise<HookInput | undefined> {
  try {
    return process.stdin.isTTY ? undefined : inputSchema.parse(parseJson(await buffer(process.stdin)));
  } catch {
    return undefined;
  }
}

function accountOf(verdict: Verdict): string[] {
  if (verdict.outcome !== 'failed') return [];
  const groups = groupFindings(verdict.findings.filter(({ severity }) => severity === 'error'));
  return [
    resultSentence(verdict),
    ...groups
      .slice(0, MAX_GROUPS)
      .flatMap(({ kind, findings, remedy }) => [
        `${kind} (${findings.length}). Remedy: ${remedy}`,
        ...findings
          .slice(0, MAX_PLACES)
          .map(({ file, declaredIn = file, line, message }) => `  ${declaredIn}:${line} ${message}`),
      ]),
  ];
}

/** What is wrong, summary first; nothing on a pass. A check that cannot run counts, or breaking the config would do. */
async function problemsOf(invocation: Invocation<StopHookFlags>, projectRoot: string): Promise<string[]> {
  const lines = await verify({ ...optionsOf(invocation), projectRoot }).then(accountOf, (error) => {
    invocation.signal.throwIfAborted();
    return `The check could not run: ${messageOf(error)}`.split('\n').slice(0, MAX_GROUPS);
  });
  const redact = lazyRedact({ folder: projectRoot });
  return lines.map((line) => inertLine(shorten(redact(line), MAX_LINE)));
}

/** Whether the session may be blocked once more. Each block adds a byte to `tally`. */
function takeBlock(input: HookInput, tally: string, limit: number): boolean {
  // With nowhere to count, the flag that Claude Code sets after a block allows just one.
  const once = !input.stop_hook_active;
  // A paused agent keeps its blocks. But a shell task may be a server, which never ends and so never wakes it.
  if (input.background_tasks.length > 0) return once && input.background_tasks.every(({ type }) => type === 'shell');
  if (!input.session_id) return once;
  try {
    fs.appendFileSync(tally, '.', { mode: 0o600 });
    return fs.statSync(tally).size <= limit;
  } catch {
    return once;
  }
}

function runWords({ flags, operands }: Invocation<StopHookFlags>): string[] {
  const named = (['config', 'lane', 'since'] as const).flatMap((name) => {
    const value = flags[name];
    return value ? [`--${name}`, value] : [];
  });
  return ['run', ...operands, ...named];
}

/** The session's folder, in the worktree that the agent has moved to. `cwd` alone would follow its every `cd`. */
async function sessionFolder({ cwd }: HookInput): Promise<string> {
  const first = process.env.CLAUDE_PROJECT_DIR || cwd || '.';
  try {
    const listed = (await git(first, ['worktree', 'list', '--porcelain'])).match(/(?<=^worktree ).*/gm) ?? [];
    // The innermost first, since a worktree may lie inside another.
    const tops = [...listed].sort((a, b) => b.length - a.length);
    const [from, to] = [first, cwd || first].map((folder) =>
      tops.find((top) => holds(top, fs.realpathSync.native(folder))),
    );
    return from && to && from !== to ? path.join(to, path.relative(from, fs.realpathSync.native(first))) : first;
  } catch {
    return first;
  }
}

/** Always exits 0 and answers in JSON: Claude Code takes exit code 2 for a block, which nothing would count. */
export async function stopHookCommand(invocation: Invocation<StopHookFlags>): Promise<number> {
  const { projectRoot = '.', maxBlocks } = invocation.flags;
  const input = await readInput();
  if (!input) {
    printJson({ systemMessage: "leafproof checked nothing: stop-hook needs the Stop hook's JSON on stdin." });
    return 0;
  }
  const root = path.resolve(await sessionFolder(input), projectRoot);
  const command = commandLine(runWords(invocation), root);
  const tally = path.join(os.tmpdir(), `leafproof-stop-${hash('sha256', `${input.session_id}\n${command}`)}`);
  const [summary, ...details] = await problemsOf(invocation, root);
  if (summary === undefined) await fs.promises.rm(tally, { force: true }).catch(() => {});
  else if (takeBlock(input, tally, maxBlocks)) {
    const reason = [
      `leafproof: the work is not done. ${summary}`,
      ...details,
      `Fix the cause, then run: ${command}`,
      'Do not skip, delete or weaken a test, or loosen the settings, to get a pass. If you cannot fix it, tell the user why.',
    ];
    printJson({ decision: 'block', reason: reason.join('\n') });
  } else {
    const isPaused = input.background_tasks.length > 0;
    const why = isPaused ? 'it has background tasks' : `the hook blocks at most ${plural(maxBlocks, 'time')}`;
    const limit = `The agent may stop, since ${why}`;
    printJson({ systemMessage: `leafproof still FAILS. ${summary}\n${limit}. See for yourself: ${command}` });
  }
  return 0;
}
