import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { writeAtomically } from '../../host/atomic-write.js';
import { AgentError } from '../agents/agent.js';
import type { AgentWork } from '../agents/collect-work.js';
import { findingLines } from '../messages.js';
import { insideProject, withoutRootMark } from '../paths.js';
import { type Checkpoint, listedTests, missingSteps } from './checkpoint.js';
import { stillOpen } from './claims.js';
import { CheckpointProgress } from './progress.js';
import type { WorkUnit } from './prompt.js';
import { type OperationResult, resultOf } from './result.js';
import type { Session } from './session.js';
import { runWorker } from './session.js';
import { OWN_ACCOUNT, sections } from './summary.js';

async function review(session: Session, unit: WorkUnit): Promise<AgentWork> {
  for (let left = session.retries; ; left--) {
    try {
      return await runWorker(session, unit);
    } catch (error) {
      if (left === 0 || !(error instanceof AgentError && error.isTransient)) throw error;
      session.log(`${error.message} Trying again.`);
    }
  }
}

/** Gives the report's path from the project root. */
function writeReport(session: Session, faults: string[], warnings: string[], accounts: string[]): string {
  const { id, mode, project, redactor, checkpointFile } = session;
  const status = faults.length > 0 ? 'FAIL' : warnings.length > 0 ? 'WARN' : 'PASS';
  const request = { cli_request_id: id, cli_mode: mode, cli_operation: 'validate' };
  const head = stringify({ status, ...request, validated_artifacts: [checkpointFile] });
  const parts = { Artifact: [checkpointFile], Failures: faults, Warnings: warnings, [OWN_ACCOUNT]: accounts };
  const name = `validation-report-${path.basename(checkpointFile, '.md')}-${id.slice(0, 8)}.md`;
  const report = insideProject(project.root, path.join(path.dirname(checkpointFile), name), 'report');
  const text = `---\n${head}---\n\n# Validation: ${status}\n\n${sections(redactor.redactData(parts))}`;
  writeAtomically(path.join(project.root, report), text);
  return report;
}

/** Checks a checkpoint and runs its tests again. It writes a report, and leaves the checkpoint and the tests alone. */
export async function validate(session: Session, checkpoint: Checkpoint): Promise<OperationResult> {
  const { mode, project } = session;
  const progress = new CheckpointProgress(session, checkpoint);
  const { files } = progress;
  const { fields } = checkpoint;
  const exists = (file: string): boolean => fs.existsSync(path.join(project.root, withoutRootMark(file)));
  const proof = files.length > 0 ? await progress.prove(true) : undefined;
  const verdicts = proof?.verdicts ?? [];
  const faults = [
    ...missingSteps(checkpoint, mode).map((step) => `${step} is not completed`),
    ...listedTests(checkpoint).flatMap((file) => (exists(file) ? [] : `${file} does not exist`)),
    ...(proof ? findingLines(verdicts, 'error') : ['it names no test file that exists']),
    ...stillOpen(fields.leafproof_failures ?? [], proof).map(({ cause, title }) => `${cause}: ${title}`),
  ];

  const { manifests, edits } = await review(session, { worker: 'validate', files, findings: faults });
  const hasReports = fields.leafproof_reports?.length && fields.leafproof_reports.every(exists);
  const warnings = [
    ...findingLines(verdicts, 'warning'),
    ...(hasReports ? [] : ['its own execution reports are missing; only this run shows that its tests work']),
    ...(fields.unusableCriteria ?? []).map(({ id }) => `${id} was skipped as unusable`),
    ...[...edits.keys()].map((file) => `the agent changed ${file} in its copy; that was not applied`),
    ...manifests.flatMap(({ failures = [] }) =>
      failures.map(({ cause, title, detail = '' }) => `the agent reports ${cause}: ${title} ${detail}`),
    ),
  ];

  const accounts = manifests.map(({ summary }) => summary);
  const validationReportPath = writeReport(session, faults, warnings, accounts);
  return { ...resultOf(progress, faults, proof && [proof]), validationReportPath };
}
