// What a workflow is. The engine runs any value of this type.
import type { ZodType } from 'zod';
import type { Project } from '../../project/project.js';
import type { Edits } from '../agents/collect-work.js';
import type { AgentChoice } from '../agents/create-agent.js';
import type { GraphUnit } from '../scheduler.js';

/** The flags of `leafproof workflow`. Relative paths are from `projectRoot`. */
export interface WorkflowOptions extends Partial<AgentChoice> {
  paths?: string[];
  request?: string;
  story?: string;
  /** For `trace`: recorded runs, as for `verify`. */
  evidence?: string[];
  /** For `ci`: `github` or `gitlab`, and the number of shards in each lane. */
  platform?: string;
  shards?: number;
  /** The mildest status that fails. */
  failOn?: string;
  projectRoot?: string;
  config?: string;
  /** Default: TEA's `test_artifacts`. */
  outputDir?: string;
  signal?: AbortSignal;
  log?: (line: string) => void;
}

export interface WorkflowUnit<Output = unknown> extends GraphUnit {
  /** The duty, in our words. The engine adds the rules, `input`, the outputs that it needs, and the format. */
  prompt: string;
  /** Quoted to the agent as JSON. */
  input?: unknown;
  /** Default: no file. */
  mayEdit?: (file: string) => boolean;
  /** Each object in it that has a `snippet` is a citation, which the engine checks. */
  output: ZodType<Output>;
}

export interface Conclusion {
  status: string;
  /** Lines for the terminal, such as the reasons for the status. */
  summary: string[];
  /** By name: Markdown text, or an object to store as JSON. */
  artifacts: Record<string, string | object>;
  /** New files, by path from the project root. One that exists with other content is refused. */
  files?: Map<string, Buffer | string | null>;
}

export interface Workflow<Facts = unknown, Output = unknown> {
  /** Otherwise it also concludes from no outputs. */
  needsAgent: boolean;
  /** Mildest first. Those from `failOn` onward fail. */
  statuses: string[];
  failOn: string;
  /** The names in `Conclusion.artifacts`, so that a clash is refused before an agent is paid for. */
  artifacts(facts: Facts): string[];
  gather(project: Project, options: WorkflowOptions): Promise<Facts>;
  units(facts: Facts): WorkflowUnit<Output>[];
  /** `outputs` are by unit id, in the order of `units`. */
  conclude(facts: Facts, outputs: Map<string, Output>, edits: Edits): Conclusion | Promise<Conclusion>;
}

export interface WorkflowResult extends Pick<Conclusion, 'status' | 'summary'> {
  workflow: string;
  passed: boolean;
  /** All that was written, from the project root. */
  files: string[];
}
