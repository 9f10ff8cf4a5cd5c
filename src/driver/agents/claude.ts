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

/** Selects tools but allows none by name, since `--allowedTools Write` would allow writes outside the cwd. */
function headless(team: boolean): string[] {
  return [
    ...['-p', '--tools', `Read,Write,Edit,Glob,Grep${team ? ',Task' : ''}`],
    ...['--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'],
    ...['--restricted', '--strict-mcp-config', '--permission-prompts', 'none'],
  ];
}

export const claude: Adapter = {
  command: 'claude',
  modelFlags: ['--model'],
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  settings: ['ANTHROPIC_BASE_URL', 'CLAUDE_CONFIG_DIR', TEAMS],

  args: ({ model, userArgs, team }) => [...headless(team), ...(model ? ['--model', model] : []), ...userArgs],

  failure(ending) {
    const result = readEvents<ClaudeEvent>(ending.stdout).findLast(({ type }) => type === 'result');
    // An API error keeps `subtype: success`.
    if (result?.is_error)
      return classify(`Claude Code failed: ${result.result ?? result.errors?.join('; ') ?? result.subtype}`);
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
