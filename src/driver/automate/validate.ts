import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { proveEdit } from '../../checks/edits/prove-edit.js';
import { writeAtomically } from '../../host/atomic-write.js';
import { insideProject } from '../paths.js';
import { AgentError, attempt, type Delivery } from './attempt.js';
import { type Checkpoint, missingSteps } from './checkpoint.js';
import { stillOpen, withoutSkippedCriteria } from './claims.js';
import { countsOf, linesOf, type Outcome, statusOf } from './result.js';
import type { Assignment, Session } from './session.js';
import { section } from './summary.js';
import { Work } from './work.js';

async function review(session: Session, assignment: Assignment): Promise<Delivery> {
  for (let left = session.retries; ; left--) {
    try {
      return await attempt(session, assignment);
    } catch (error) {
      if (left === 0 || !(error instanceof AgentError && error.isTransient)) throw error;
      session.log(`${error.message} Trying again.`);
    }
  }
}

/** Checks a checkpoint and runs its tests again. It writes a report, and leaves the checkpoint and the tests alone. */
export async function validate(session: Session, checkpoint: Checkpoint): Promise<Outcome> {
  const { id, mode, project, rules, evidence, agent, literalOnly } = session;
  const { files, originals } = new Work(session, checkpoint);
  const { fields } = checkpoint;
  const exists = (file: string): boolean => fs.existsSync(path.join(project.root, file));
  const proof =
    files.length > 0
      ? await proveEdit(withoutSkippedCriteria(project, fields), rules, originals, {
          mode,
          literalOnly,
          executes: true,
        })
      : undefined;
  const verdicts = proof?.verdicts ?? [];
  const faults = [
    ...missingSteps(checkpoint, mode).map((step) => `${step} is not completed`),
    ...(fields.generatedTestFiles ?? [])
      .filter((file) => !exists(file.replace('{project-root}/', '')))
      .map((file) => `${file} does not exist`),
    ...(proof ? linesOf(verdicts, 'error') : ['it names no test file that exists']),
    ...stillOpen(fields.leafproof_failures ?? [], proof).map(({ cause, title }) => `${cause}: ${title}`),
  ];

  const { manifests, files: edited } = await review(session, { worker: 'validate', files, findings: faults });
  const warnings = [
    ...linesOf(verdicts, 'warning'),
    ...(fields.leafproof_reports?.length && fields.leafproof_reports.every(exists)
      ? []
      : ['its own execution reports are missing; only this run shows that its tests work']),
    ...(fields.unusableCriteria ?? []).map(({ id }) => `${id} was skipped as unusable`),
    ...[...edited.keys()].map((file) => `the agent changed ${file} in its copy; that was not applied`),
    ...manifests.flatMap(({ failures = [] }) =>
      failures.map(({ cause, title, detail = '' }) => `the agent reports ${cause}: ${title} ${detail}`),
    ),
  ];

  const status = faults.length > 0 ? 'FAIL' : warnings.length > 0 ? 'WARN' : 'PASS';
  const head = stringify({
    status,
    cli_request_id: id,
    cli_mode: mode,
    cli_operation: 'validate',
    validated_artifacts: [checkpoint.file],
  });
  const parts = [
    section('Artifact', [checkpoint.file]),
    section('Failures', faults),
    section('Warnings', warnings),
    section(
      "The agent's own account",
      manifests.map(({ summary }) => summary),
    ),
  ];
  const name = `validation-report-${path.basename(checkpoint.file, '.md')}-${id.slice(0, 8)}.md`;
  const report = insideProject(project.root, path.join(path.dirname(checkpoint.file), name), 'report');
  writeAtomically(
    path.join(project.root, report),
    agent.redact(`---\n${head}---\n\n# Validation: ${status}\n\n${parts.join('')}`),
  );
  const counts = countsOf(proof, rules);
  return {
    executionStatus: statusOf(session, verdicts, faults),
    generatedFiles: files,
    executionReports: verdicts.map((verdict, index) => evidence.write(`verdict-${index + 1}.json`, verdict)),
    counts: { initial: counts, final: counts },
    healingRoundsUsed: fields.healing_rounds_used ?? 0,
    remainingFailures: faults,
    validationReportPath: report,
  };
}
