import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Adapter, classify, exitFailure, readEvents } from './adapter.js';

interface ClaudeEvent {
  type?: string;
  subtype?: string;
  tools?: string[];
  is_error?: boolean;
  result?: string;
  errors?: string[];
  permission_denials?: { tool_name?: string }[];
}

const TEAMS = 'CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS';

/** Allows no file tool by name, since `--allowedTools Write` would allow writes outside the cwd. */
function headless(team: boolean): string[] {
  return [
    ...['-p', '--tools', `Read,Write,Edit,Glob,Grep,Bash${team ? ',Task' : ''}`],
    ...['--allowedTools', 'Bash(npx playwright test:*)'],
    ...['--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'],
    ...['--restricted', '--strict-mcp-config', '--permission-prompts', 'none'],
  ];
}

export const claude: Adapter = {
  command: 'claude',
  modelFlags: ['--model'],
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  settings: ['ANTHROPIC_BASE_URL', 'CLAUDE_CONFIG_DIR', TEAMS],

  args({ model, userArgs, team, hidden, scratch, readable }) {
    // Claude Code runs this file before each command.
    const CLAUDE_ENV_FILE = join(scratch, 'hide-keys.sh');
    writeFileSync(CLAUDE_ENV_FILE, hidden.map((key) => `unset ${key}\n`).join(''));
    const permissions = { additionalDirectories: readable, deny: readable.map((folder) => `Edit(/${folder}/**)`) };
    const settings = JSON.stringify({ env: { CLAUDE_ENV_FILE }, permissions });
    return [...headless(team), '--settings', settings, ...(model ? ['--model', model] : []), ...userArgs];
  },

  failure(ending) {
    const result = readEvents<ClaudeEvent>(ending.stdout).findLast(({ type }) => type === 'result');
    // An API error keeps `subtype: success`.
    if (result?.is_error)
      return classify(`Claude Code failed: ${result.result ?? result.errors?.join('; ') ?? result.subtype}`);
    if (/unknown option '--(restricted|permission-prompts)'/.test(ending.stderr))
      return { class: 'environment-configuration', message: 'Claude Code 2.1.259 or later is needed. Update it.' };
    if (ending.exit !== 0) return exitFailure(ending);
    if (!result) return { class: 'environment-parser', message: 'Claude Code printed no result.' };
    // An agent that was refused something and still finished is judged by its work.
    const denied = new Set(result.permission_denials?.map((denial) => denial.tool_name));
    if (denied.size === 0 || ending.wroteManifest) return undefined;
    return {
      class: 'environment-configuration',
      message: `Claude Code was denied ${[...denied].join(', ')} and wrote no manifest.`,
    };
  },

  async offersTeam(ask, env) {
    if (!/^(1|true)$/i.test(env[TEAMS] ?? '')) return false;
    return readEvents<ClaudeEvent>(await ask(headless(true), '/agents')).some(({ tools }) => tools?.includes('Task'));
  },
};
