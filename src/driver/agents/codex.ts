import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Adapter, classify, exitFailure, readEvents } from './adapter.js';

interface CodexEvent {
  type?: string;
  error?: { message?: string };
}

function overrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}

export const codex: Adapter = {
  command: 'codex',
  defaultModel: 'gpt-6.1-sol',
  modelFlags: ['--model', '-m'],
  keys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  settings: ['CODEX_HOME'],

  prepareEnv(env) {
    // `codex exec` does not send OPENAI_API_KEY. A saved login stays in charge, so that the bill does not move.
    const loggedIn = existsSync(join(env.CODEX_HOME ?? join(env.HOME ?? homedir(), '.codex'), 'auth.json'));
    return loggedIn || env.CODEX_API_KEY || !env.OPENAI_API_KEY ? env : { ...env, CODEX_API_KEY: env.OPENAI_API_KEY };
  },

  args: ({ model, userArgs, allowNetwork, hidden }) => [
    ...['exec', '--json', '--skip-git-repo-check', '-s', 'workspace-write'],
    ...overrides({
      approval_policy: 'never',
      'sandbox_workspace_write.network_access': allowNetwork,
      // The other workers' copies are in the temp folder, which the sandbox would open.
      'sandbox_workspace_write.exclude_slash_tmp': true,
      'sandbox_workspace_write.exclude_tmpdir_env_var': true,
      'sandbox_workspace_write.writable_roots': [],
      'shell_environment_policy.exclude': hidden,
    }),
    ...(model ? ['-m', model] : []),
    // The last -c wins, so the user's come after ours.
    ...userArgs,
    '-',
  ],

  failure(ending) {
    const events = readEvents<CodexEvent>(ending.stdout);
    const turn = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
    if (turn?.type === 'turn.failed') return classify(`Codex failed: ${turn.error?.message}`);
    if (turn || ending.exit !== 0) return exitFailure(ending);
    return { class: 'environment-parser', message: 'Codex printed no finished turn.' };
  },

  async offersTeam(ask, _env, model, userArgs) {
    // The user's -c can turn the tool off; their other arguments are for `exec` only.
    const own = userArgs.filter(
      (arg, index) => /^(-c|--config)/.test(arg) || /^(-c|--config)$/.test(userArgs[index - 1] ?? ''),
    );
    return (await ask([...overrides({ model }), ...own, 'debug', 'prompt-input', 'hi'], '')).includes('spawn_agent');
  },
};
