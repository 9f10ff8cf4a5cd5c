import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readLayer, type SettingsTable } from '../tea/layers.js';
import { type Adapter, classify, exitFailure, KEYRING, readEvents } from './adapter.js';

interface CodexEvent {
  type?: string;
  error?: { message?: string };
}

function overrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}

const homeOf = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME ?? join(env.HOME ?? homedir(), '.codex');

function userConfig(env: NodeJS.ProcessEnv): SettingsTable {
  const file = join(homeOf(env), 'config.toml');
  return existsSync(file) ? readLayer('.', file, []).values : {};
}

/** MCP servers run outside the sandbox. `--ignore-user-config` would also drop the model provider and a keyring login. */
function serversOff(env: NodeJS.ProcessEnv): string[] {
  const servers = Object.keys(userConfig(env).mcp_servers ?? {});
  const off = servers.map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return ['-c', `mcp_servers={${off}}`, ...overrides({ 'features.apps': false, 'features.plugins': false })];
}

export const codex: Adapter = {
  command: 'codex',
  defaultModel: 'gpt-6.1-sol',
  modelFlags: ['--model', '-m'],
  keys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  settings: ['CODEX_HOME', ...KEYRING],

  prepareEnv(env) {
    // `codex exec` does not send OPENAI_API_KEY. A saved login stays in charge, so that the bill does not move.
    const mayUseKeyring = /^(keyring|auto)$/.test(String(userConfig(env).cli_auth_credentials_store));
    const loggedIn = mayUseKeyring || existsSync(join(homeOf(env), 'auth.json'));
    return loggedIn || env.CODEX_API_KEY || !env.OPENAI_API_KEY ? env : { ...env, CODEX_API_KEY: env.OPENAI_API_KEY };
  },

  args: ({ model, userArgs, allowNetwork, hidden, scratch, env }) => [
    ...['exec', '--json', '--skip-git-repo-check', '-s', 'workspace-write'],
    ...overrides({
      approval_policy: 'never',
      'sandbox_workspace_write.network_access': allowNetwork,
      // The other workers' copies are in the temp folder, which the sandbox would open.
      'sandbox_workspace_write.exclude_slash_tmp': true,
      'sandbox_workspace_write.exclude_tmpdir_env_var': true,
      'sandbox_workspace_write.writable_roots': [scratch],
      'shell_environment_policy.set.TMPDIR': scratch,
      'shell_environment_policy.exclude': hidden,
    }),
    ...(userArgs.includes('--ignore-user-config') ? [] : serversOff(env)),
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

  async offersTeam(ask, env, model, userArgs) {
    // The user's -c can turn the tool off; their other arguments are for `exec` only.
    const own = userArgs.filter(
      (arg, index) => /^(-c|--config)/.test(arg) || /^(-c|--config)$/.test(userArgs[index - 1] ?? ''),
    );
    const args = [...overrides({ model }), ...serversOff(env), ...own, 'debug', 'prompt-input', 'hi'];
    return (await ask(args, '')).includes('spawn_agent');
  },
};
