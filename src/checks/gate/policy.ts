import type { Policy } from '../../reconcile/policy.js';

/** The gate judges only new tests, and a new test must check something. */
export const GATE_POLICY: Policy = { severity: { 'no-assertion': 'error' } };
