import fs from 'node:fs';
import path from 'node:path';
import { type Proof, proveOverlay } from '../../checks/edits/prove-edit.js';
import { withStrength } from '../../checks/edits/strength.js';
import { writeAtomically } from '../../host/atomic-write.js';
import type { Edits } from '../agents/collect-work.js';
import { insideProject, withoutRootMark } from '../paths.js';
import { runIdentity } from '../tea/mode.js';
import { backupOf, readBackup, readBytes } from './backup.js';
import { type Checkpoint, checkpointText, readCheckpoint } from './checkpoint.js';
import { withoutSkippedCriteria } from './claims.js';
import type { Session } from './session.js';

const SPEC_PATH = /(?<![\w@./-])[\w@./-]+\.(spec|test)\.[cm]?[jt]sx?/g;

/** What each file of the work held before it. TEA keeps no such record, so the files that it names count as new. */
function originalsOf(root: string, { fields, body }: Checkpoint): Edits {
  const kept = fields.leafproof_originals && path.join(root, insideProject(root, fields.leafproof_originals, 'record'));
  if (kept && fs.existsSync(kept)) return readBackup(kept);
  const mentioned = (body.match(SPEC_PATH) ?? []).filter(
    (file) => !/^(\/|\.\.)/.test(file) && fs.existsSync(path.join(root, file)),
  );
  const files = fields.generatedTestFiles?.length ? fields.generatedTestFiles : mentioned;
  return new Map(files.map((file) => [insideProject(root, withoutRootMark(file), 'generated file'), null]));
}

/** The files that a checkpoint's work has written, and its progress. Only this writes to the project. */
export class CheckpointProgress {
  readonly originals: Edits;
  private backups = 0;

  constructor(
    readonly session: Session,
    readonly checkpoint: Checkpoint,
  ) {
    this.originals = originalsOf(session.project.root, checkpoint);
  }

  /** Those that exist. */
  get files(): string[] {
    return [...this.originals.keys()]
      .filter((file) => fs.existsSync(path.join(this.session.project.root, file)))
      .sort();
  }

  save(fields: Checkpoint['fields'] = {}): void {
    Object.assign(this.checkpoint.fields, fields);
    writeAtomically(path.join(this.session.project.root, this.checkpoint.file), checkpointText(this.checkpoint));
  }

  complete(step: string): void {
    const done = (this.checkpoint.fields.stepsCompleted ?? []).filter((name) => name !== step);
    this.save({ stepsCompleted: [...done, step], lastStep: step });
  }

  /** Judges its new and changed tests: by running them, or else by their source alone. */
  async prove(executes: boolean): Promise<Proof> {
    const { project, rules, mode, literalOnly, evidence, mutate, targets } = this.session;
    const owing = withoutSkippedCriteria(project, this.checkpoint.fields);
    const ran = await proveOverlay(owing, rules, { before: this.originals }, { mode, literalOnly, executes });
    const proof = mutate ? await withStrength({ ...project, onProgress: this.session.log }, ran, targets) : ran;
    if (executes) evidence.report(proof.verdicts);
    return proof;
  }

  /** Backs up what the edits replace, then writes them to the project. */
  write(edits: Edits): void {
    const { project, evidence, redactor } = this.session;
    const { root } = project;
    for (const file of edits.keys()) insideProject(root, file, 'generated file');

    const replacedAgain: Edits = new Map();
    for (const file of edits.keys()) {
      const backup = this.originals.has(file) ? replacedAgain : this.originals;
      backup.set(file, readBytes(root, file));
    }
    // The user may have edited a generated file since it was written.
    if (replacedAgain.size > 0) evidence.write(`replaced-${++this.backups}.json`, backupOf(replacedAgain, redactor));
    // Before the edits, so that a resumed run still knows which tests are new.
    this.save({ leafproof_originals: evidence.write('originals.json', backupOf(this.originals, redactor)) });

    for (const [file, bytes] of edits) {
      if (bytes) writeAtomically(path.join(root, file), bytes);
      else fs.rmSync(path.join(root, file), { force: true });
    }
    this.save({ generatedTestFiles: this.files });
  }
}

/** What a new checkpoint starts with. An existing one's own values win. */
function startingFields(session: Session): Checkpoint['fields'] {
  const { id, request, mode, project, targets, tea, checkpointFile, redactor } = session;
  const story = project.story?.file;
  const { storyKey, runKey, runScope } = runIdentity({ story, targets });
  const { auto_validate, auto_heal_failures, max_healing_iterations, use_mcp_healing } = tea;
  const repairSettings = { auto_validate, auto_heal_failures, max_healing_iterations, use_mcp_healing };
  return {
    leafproof_version: 1,
    ...{ runScope, runKey, testEntry: 'automate', testMode: mode, test_mode: mode, test_operation: 'create' },
    cli_request_id: id,
    cli_request: redactor.redact(request),
    cli_story: story ?? null,
    cli_targets: targets,
    inputDocuments: story ? [story] : [],
    ...(mode === 'red' && { storyId: storyKey, storyKey, storyFile: story, atddChecklistPath: checkpointFile }),
    stepsCompleted: [],
    ...repairSettings,
    healing_rounds_used: 0,
  };
}

/** The same Create, run again after it was cut short, must not take the unproven tests that it wrote for the user's. */
function unfinishedWork({ project, checkpointFile, mode, request, redactor }: Session): Checkpoint['fields'] {
  try {
    const { fields } = readCheckpoint(project.root, checkpointFile);
    const { workflowStatus, testMode, cli_request, leafproof_originals } = fields;
    const isSame = workflowStatus === 'in-progress' && testMode === mode && cli_request === redactor.redact(request);
    return isSame ? { leafproof_originals } : {};
  } catch {
    // Create replaces whatever is there.
    return {};
  }
}

export function backUpCheckpoint({ project, checkpointFile, evidence }: Session): void {
  const replaced = readBytes(project.root, checkpointFile);
  if (replaced) evidence.write('replaced-checkpoint.md', replaced);
}

export function openProgress(session: Session): CheckpointProgress {
  const { existing, checkpointFile: file } = session;
  if (!existing) backUpCheckpoint(session);
  const kept = Object.entries(existing?.fields ?? unfinishedWork(session)).filter(([, value]) => value !== null);
  const fields = { ...startingFields(session), ...Object.fromEntries(kept), workflowStatus: 'in-progress' };
  return new CheckpointProgress(session, { file, fields, body: existing?.body ?? '' });
}
