export interface AgentFailure {
  class:
    | 'usage'
    | 'agent-output'
    | 'environment-configuration'
    | 'environment-transport'
    | 'environment-timeout'
    | 'environment-parser';
  message: string;
}

export interface CliRequest {
  /** Null if there is none, or the user's own arguments name it. */
  model: string | null;
  userArgs: string[];
  allowNetwork: boolean;
  /** The model's keys, which the agent's own commands should not see. */
  hidden: string[];
  team: boolean;
  cwd: string;
  /** A temp folder for this run alone. */
  scratch: string;
  readable: string[];
  env: NodeJS.ProcessEnv;
}

export interface CliExit {
  exit: number | string;
  stdout: string;
  stderr: string;
  /** A team's lead owes none, so it counts as having written it. */
  wroteManifest: boolean;
}

/** What differs from one agent CLI to the next. */
export interface Adapter {
  command?: string;
  defaultModel?: string;
  modelFlags: string[];
  /** Variables that only the agent gets: its secrets, and its other settings. */
  keys: string[];
  settings: string[];
  prepareEnv?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  args(request: CliRequest): string[];
  /** What stdin gets, if not the bare prompt. */
  input?(prompt: string): string;
  failure(ending: CliExit): AgentFailure | undefined;
  /** `ask` runs the CLI and gives its stdout. It must cause no model call. */
  offersTeam?(
    ask: (args: string[], input: string) => Promise<string>,
    env: NodeJS.ProcessEnv,
    model: string | null,
    userArgs: string[],
  ): Promise<boolean>;
}

/** How a program on Linux finds a login that is saved in the keyring. */
export const KEYRING = ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'];

const CONFIGURATION =
  /\b40[134]\b|unauthori[sz]ed|authenticat|api.key|not logged in|\/login|quota|credit balance|config\.toml/i;
const TRANSPORT =
  /\b(408|429|5\d\d)\b|ECONN|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|connect|overloaded|high demand|rate.limit|timed out/i;
const USAGE = /unexpected argument|unknown option|cannot be used multiple times|invalid value|not defined: -/i;

/** Only transport failures are worth a retry, so a refused key is told apart first. */
export function classify(message: string): AgentFailure {
  if (USAGE.test(message)) return { class: 'usage', message };
  if (CONFIGURATION.test(message)) return { class: 'environment-configuration', message };
  return { class: TRANSPORT.test(message) ? 'environment-transport' : 'agent-output', message };
}

export function exitFailure({ exit, stderr }: CliExit): AgentFailure | undefined {
  if (exit === 0) return undefined;
  const said = stderr.trim().slice(-1_000);
  // Line numbers in a crash's stack are no HTTP statuses.
  const failure = classify(said.replace(/:\d+/g, ''));
  const how = typeof exit === 'number' ? `exit code ${exit}` : exit;
  return { ...failure, message: `The agent ended with ${how}${said ? `: ${said}` : '.'}` };
}

/** The JSON objects among the lines. Agent CLIs mix warnings in. */
export function readEvents<Event>(stdout: string): Event[] {
  return stdout.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') ? [JSON.parse(line) as Event] : [];
    } catch {
      return [];
    }
  });
}
