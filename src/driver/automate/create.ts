import path from 'node:path';
import { type Proof, proveEdit } from '../../checks/edits/prove-edit.js';
import { productChanges } from '../../checks/edits/screen-edit.js';
import { watchInPlace } from '../../host/copy/copy.js';
import { titleKey } from '../../model/leaf.js';
import { relativePath } from '../../model/paths.js';
import type { Verdict } from '../../model/verdict.js';
import { staticVerdict } from '../../reconcile/verdict.js';
import { AgentError, attempt, type Delivery } from './attempt.js';
import { missingSteps, STEPS } from './checkpoint.js';
import { isClaimed, stillOpen, withClaims, withoutSkippedCriteria } from './claims.js';
import { generate } from './generate.js';
import { writeInventoryFiles } from './inventory-files.js';
import { openWork } from './open-work.js';
import { countsOf, linesOf, type Outcome, statusOf } from './result.js';
import type { Session } from './session.js';
import { summarise } from './summary.js';

/** Create and Resume: generate, execute, and repair within the budget. The checkpoint is saved after each step. */
export async function create(session: Session): Promise<Outcome> {
  const { mode, project, rules, evidence, literalOnly, log } = session;
  const work = openWork(session);
  const { fields } = work.checkpoint;
  const { planning, generation, last } = STEPS[mode];
  const summaries: string[] = [];
  const screenings: Verdict[] = [];
  const proofs: Proof[] = [];
  const reports: string[] = [];
  const changesInPlace = await watchInPlace(project.root);

  const accept = async (delivery: Delivery): Promise<boolean> => {
    const claims = delivery.manifests.flatMap(({ failures = [] }) => failures);
    work.save(withClaims(session, fields, claims));
    summaries.push(...delivery.manifests.map(({ worker, summary }) => `${worker}: ${summary}`));
    // A test that shows a product defect keeps its expectations.
    const correctable = proofs.at(-1)?.owed.filter((leaf) => !isClaimed(leaf, fields.leafproof_failures));
    screenings.push(await work.accept(delivery, new Set(correctable?.map(titleKey))));
    return screenings.at(-1)?.outcome !== 'failed';
  };
  const prove = async (): Promise<Verdict[]> => {
    const executes = fields.auto_validate !== false;
    log(
      executes
        ? `Running the new and changed tests${mode === 'red' ? ' in a copy' : ''}`
        : 'Validation is off: no test runs',
    );
    const proof = await proveEdit(withoutSkippedCriteria(project, fields), rules, work.originals, {
      mode,
      literalOnly,
      executes,
    });
    proofs.push(proof);
    if (executes)
      reports.push(
        ...proof.verdicts.map((verdict, index) =>
          evidence.write(`verdict-${reports.length + index + 1}.json`, verdict),
        ),
      );
    return proof.verdicts;
  };

  summarise(work.checkpoint, session);
  const missing = missingSteps(work.checkpoint, mode);
  work.save({ stepsCompleted: fields.stepsCompleted?.filter((step) => step !== last) });
  for (const step of planning.filter((name) => missing.includes(name))) work.complete(step);
  const [generationStep = ''] = generation;
  let isAccepted = true;
  if (missing.includes(generationStep)) {
    work.save({ leafproof_failures: undefined, unusableCriteria: undefined });
    isAccepted = await accept(await generate(session, work.files));
    if (isAccepted && work.files.length > 0) work.complete(generationStep);
  }
  const hasWork = work.files.length > 0;
  if (isAccepted && !hasWork && !fields.leafproof_failures?.length)
    throw new AgentError(
      missing.includes(generationStep)
        ? 'The agent wrote no test.'
        : `None of the tests that ${work.checkpoint.file} names exists.`,
    );

  const budget =
    fields.auto_validate !== false && fields.auto_heal_failures !== false ? (fields.max_healing_iterations ?? 0) : 0;
  while (isAccepted && hasWork) {
    const verdicts = await prove();
    const round = (fields.healing_rounds_used ?? 0) + 1;
    const findings = verdicts.flatMap((verdict) => verdict.findings);
    const hasChangedSource = findings.some(({ kind }) => kind === 'stale-source');
    if (
      round > budget ||
      hasChangedSource ||
      !findings.some((finding) => finding.severity === 'error' && !isClaimed(finding, fields.leafproof_failures))
    )
      break;
    // Spent before the agent starts, so that a kill cannot win a round back.
    work.save({ healing_rounds_used: round });
    log(`Repair round ${round} of ${budget}`);
    isAccepted = await accept(
      await attempt(session, {
        worker: 'repair',
        round,
        files: work.files,
        findings: linesOf(verdicts, 'error', true),
      }),
    );
  }

  const written = [session.checkpointFile, evidence.folder, ...Object.keys(work.originals)].map((file) =>
    path.join(project.root, file),
  );
  const strays = (await changesInPlace(written)).map((file) => relativePath(project.root, file));
  const final = proofs.at(-1);
  if (screenings.length === 0) work.save({ leafproof_failures: stillOpen(fields.leafproof_failures ?? [], final) });
  const skipped = fields.unusableCriteria ?? [];
  const verdicts = [
    ...screenings,
    ...(final?.verdicts ?? []),
    staticVerdict(productChanges(strays, 'it changed during this run, and was left as it is')),
  ];
  const claimed = (fields.leafproof_failures ?? []).map(({ cause, title, detail }) =>
    [`${cause}: ${title}`, detail].filter(Boolean).join('; '),
  );
  const remainingFailures = [...linesOf(verdicts, 'error'), ...claimed];
  const executionStatus = statusOf(session, verdicts, remainingFailures);
  const counts = { initial: countsOf(proofs[0], rules), final: countsOf(final, rules) };
  const healingRoundsUsed = fields.healing_rounds_used ?? 0;

  summarise(work.checkpoint, session, {
    Result: [
      `${executionStatus}, after ${healingRoundsUsed} repair rounds`,
      Object.entries(counts.final)
        .map(([name, count]) => `${name} ${count}`)
        .join(', '),
    ],
    Files: work.files,
    Tests: final?.owed.map(({ file, titlePath }) => [file, ...titlePath].join(' › ')) ?? [],
    'Skipped criteria': skipped.map(({ id, reason }) => [id, reason].filter(Boolean).join(': ')),
    'Remaining failures': remainingFailures,
    Warnings: linesOf(verdicts, 'warning'),
    "The agent's own account": summaries,
  });
  work.save({ leafproof_reports: reports, workflowStatus: remainingFailures.length === 0 ? 'completed' : 'failed' });
  if (final) work.complete(last);
  if (final && remainingFailures.length === 0 && reports.length > 0)
    writeInventoryFiles(session, work.files, final.owed);
  return {
    executionStatus,
    generatedFiles: work.files,
    executionReports: reports,
    counts,
    healingRoundsUsed,
    remainingFailures,
    validationReportPath: null,
    ...(mode === 'red' && { skippedCriteriaCount: skipped.length }),
  };
}
