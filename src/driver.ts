export { type Agent, type AgentOptions, createAgent } from './driver/agents/agent.js';
export { automate, previewPrompt } from './driver/automate/automate.js';
export type { AutomateOptions } from './driver/automate/options.js';
export type { AutomateResult } from './driver/automate/result.js';
export { type DispatchOptions, type DispatchResult, dispatch, planLayers } from './driver/dispatch/dispatch.js';
export { resolveExecutionMode } from './driver/execution-mode.js';
export { runUnits } from './driver/scheduler.js';
export { LeafproofError } from './model/errors.js';
export type { Manifest } from './model/manifest.js';
