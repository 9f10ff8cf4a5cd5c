export {
  type FileEdits,
  type ProveEditOptions,
  proveEdit,
  type ScreenEditOptions,
  screenEdit,
} from './checks/edits/edits.js';
export { type GateOptions, gate } from './checks/gate/gate.js';
export { type InitOptions, type InitResult, init } from './checks/init/init.js';
export { checkScope } from './checks/judge.js';
export { type MutateOptions, mutate } from './checks/mutate/mutate.js';
export { type RedOptions, red } from './checks/red.js';
export { type DiffOptions, diff } from './checks/review.js';
export { type RunOptions, run } from './checks/run.js';
export { extractScope, type ScopeOptions } from './checks/scope.js';
export { readEvidence, type VerifyOptions, verify } from './checks/verify.js';
export type { BaselineEntry } from './model/baseline.js';
export { type ErrorCode, LeafproofError } from './model/errors.js';
export type { Attempt, Evidence, Execution, Failure, Run } from './model/evidence.js';
export type { Inventory, Leaf, Unresolved } from './model/inventory.js';
export type { Mutant, MutantResult } from './model/mutants.js';
export type { Settings } from './model/settings.js';
export type { Criterion, Finding, FindingKind, Story, Verdict } from './model/verdict.js';
export { type Format, type RenderOptions, render } from './output/render.js';
export type { ProjectOptions } from './project/project.js';
export type { Policy } from './reconcile/policy.js';
export { reconcile } from './reconcile/reconcile.js';
