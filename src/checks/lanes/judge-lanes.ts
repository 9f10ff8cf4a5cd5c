import type { Evidence } from '../../model/evidence.js';
import type { Verdict } from '../../model/verdict.js';
import { narrowingOf, openLanes } from '../../project/lanes.js';
import type { Project } from '../../project/project.js';
import { type LanePlan, projectsIn } from '../../reconcile/lanes/coverage.js';
import type { Part } from '../../reconcile/part.js';
import { reconcileSuite } from '../../reconcile/reconcile.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { evidenceNotes, type JudgeOptions, policyOf } from '../judge.js';
import { assignEvidence } from './assign.js';
import { surveyLanes } from './survey.js';

/** One verdict for the lane that `options` names, or else for every lane. */
export async function judgeLanes(project: Project, evidence: Evidence[], options: JudgeOptions): Promise<Verdict> {
  const lanes = openLanes(project);
  const { byLane, unused } = assignEvidence(lanes, evidence);
  const { plans, owed, gaps, deferred, notes } = await surveyLanes(
    project,
    lanes,
    narrowingOf(project, options),
    byLane,
  );
  const partOf = ({ name, inventory, whole }: LanePlan): Part => ({
    lane: name,
    inventory,
    whole,
    evidence: byLane.get(name) ?? [],
    projects: projectsIn(inventory),
  });
  // A lane that owes nothing needs no run.
  const parts = owed.map(partOf).filter(({ projects }) => projects?.length);
  const others = plans
    .map(partOf)
    .filter((other) => other.evidence.length > 0 && !parts.some(({ lane }) => lane === other.lane));
  const verdict = verdictOf(
    reconcileSuite({ parts, others, gaps, main: owed[0].whole }, policyOf(project, options)),
    policyOf(project, options),
  );
  const limits = lanes.flatMap(({ name, project: own }) =>
    parts.filter(({ lane }) => lane === name).flatMap((part) => evidenceNotes(own, part.whole, part.evidence)),
  );
  return {
    ...verdict,
    counts: { ...verdict.counts, ...(deferred !== undefined && { deferred }) },
    notes: [...verdict.notes, ...notes, ...unused, ...new Set(limits)],
  };
}
