import { LeafproofError } from '../../model/errors.js';
import type { ExecutionMode } from '../execution-mode.js';
import type { AgentFailure } from './adapter.js';

export interface AgentTask {
  prompt: string;
  /** The project root in a disposable workspace. The agent edits files here. */
  cwd: string;
  worker: string;
  /** Inside `cwd`, since the agent can write nowhere else. */
  manifestPath: string;
  /** Lets the agent delegate. */
  team?: boolean;
  /** Folders outside `cwd` that the prompt asks it to read. */
  readable?: string[];
  /** Points the paths in an environment at the workspace. */
  mapEnv?: (env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface AgentOutput {
  stdout?: string;
  stderr?: string;
  failure?: AgentFailure;
}

/** What `createAgent` returns. One of your own needs only `name` and `run`. */
export interface Agent {
  name: string;
  /** Edits files in `cwd`, then writes the manifest. */
  run(task: AgentTask): Promise<AgentOutput | undefined>;
  /** Only recorded. */
  model?: string | null;
  /** Only recorded: `run` keeps its own time. */
  timeoutMs?: number | null;
  /** For the tests that it wrote. Default: the allow-list and `envPass`. */
  testEnv?: NodeJS.ProcessEnv;
  /** Variables whose values no log may show. */
  secrets?(): NodeJS.ProcessEnv;
  /** Default: every mode but `agent-team`. */
  supports?(mode: ExecutionMode): Promise<boolean>;
}

export interface CompleteAgent extends Required<Agent> {
  run(task: AgentTask): Promise<AgentOutput>;
}

export class AgentError extends LeafproofError {
  constructor(
    message: string,
    /** Whether another try may go better, as after a dropped connection. */
    readonly isTransient = false,
  ) {
    super('agent', message);
  }
}
