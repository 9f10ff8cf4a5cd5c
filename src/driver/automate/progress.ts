import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Texts } from '../../checks/edits/compare-edit.js';
import { type Proof, proveEdit } from '../../checks/edits/prove-edit.js';
import { productChanges, screenEdit } from '../../checks/edits/screen-edit.js';
import { writeAtomically } from '../../host/atomic-write.js';
import { readJson } from '../../host/input-file.js';
import type { Verdict } from '../../model/verdict.js';
import { staticVerdict } from '../../reconcile/verdict.js';
import { insideProject, withoutRootMark } from '../paths.js';
import { AgentError, type AgentWork } from './attempt.js';
import { type Checkpoint, checkpointText } from './checkpoint.js';
import { withoutSkippedCriteria } from './claims.js';
import type { Session } from './session.js';

const originalsSchema = z.object({ version: z.literal(1), files: z.record(z.string(), z.string().nullable()) });
const SPEC_PATH = /(?<![\w@./-])[\w@./-]+\.(spec|test)\.[cm]?[jt]sx?/g;

/** What each file of the work held before it. TEA keeps no such record, so the files that it names count as new. */
function originalsOf(root: string, { fields, body }: Checkpoint): Texts {
  const kept = fields.leafproof_originals && path.join(root, insideProject(root, fields.leafproof_originals, 'record'));
  if (kept && fs.existsSync(kept)) return readJson('record', kept, originalsSchema).files;
  const mentioned = (body.match(SPEC_PATH) ?? []).filter(
    (file) => !/^(\/|\.\.)/.test(file) && fs.existsSync(path.join(root, file)),
  );
  const files = fields.generatedTestFiles?.length ? fields.generatedTestFiles : mentioned;
  return Object.fromEntries(files.map((file) => [insideProject(root, withoutRootMark(file), 'generated file'), null]));
}

/** The files that a checkpoint's work has written, and its progress. Only this writes to the project. */
export class CheckpointProgress {
  readonly originals: Texts;

  constructor(
    private readonly session: Session,
    readonly checkpoint: Checkpoint,
  ) {
    this.originals = originalsOf(session.project.root, checkpoint);
  }

  /** Those that exist. */
  get files(): string[] {
    return Object.keys(this.originals)
      .filter((file) => fs.existsSync(path.join(this.session.project.root, file)))
      .sort();
  }

  save(fields: Checkpoint['fields'] = {}): void {
    const { project, agent } = this.session;
    Object.assign(this.checkpoint.fields, fields);
    writeAtomically(path.join(project.root, this.checkpoint.file), agent.redact(checkpointText(this.checkpoint)));
  }

  complete(step: string): void {
    const done = (this.checkpoint.fields.stepsCompleted ?? []).filter((name) => name !== step);
    this.save({ stepsCompleted: [...done, step], lastStep: step });
  }

  /** Judges its new and changed tests: by running them, or else by their source alone. */
  async prove(executes: boolean): Promise<Proof> {
    const { project, rules, mode, literalOnly, evidence } = this.session;
    const owing = withoutSkippedCriteria(project, this.checkpoint.fields);
    const proof = await proveEdit(owing, rules, this.originals, { mode, literalOnly, executes });
    if (executes) evidence.report(proof.verdicts);
    return proof;
  }

  /** Writes the delivery to the project, unless the verdict that it gives is `failed`. `changed` is what others wrote meanwhile. */
  async accept({ files, manifests }: AgentWork, ownTests: Set<string>, changed: string[]): Promise<Verdict> {
    const { project, rules, evidence } = this.session;
    const texts = Object.fromEntries([...files].map(([file, bytes]) => [file, bytes?.toString() ?? null]));
    const clashes = productChanges(
      changed.filter((file) => files.has(file)),
      "it changed while the agent worked on a copy of it, so none of the agent's edit was applied",
    );
    const verdict = clashes.length > 0 ? staticVerdict(clashes) : await screenEdit(project, rules, texts, ownTests);
    if (verdict.outcome === 'failed') {
      evidence.write('rejected-edit.json', texts);
      return verdict;
    }
    const unlisted = [...files.keys()].find((file) => !manifests.some((manifest) => manifest.files.includes(file)));
    if (unlisted) throw new AgentError(`The agent changed ${unlisted}, which its manifest does not list.`);

    const absolute = (file: string): string =>
      path.join(project.root, insideProject(project.root, file, 'generated file'));
    for (const file of files.keys())
      if (!Object.hasOwn(this.originals, file))
        this.originals[file] = fs.existsSync(absolute(file)) ? fs.readFileSync(absolute(file), 'utf8') : null;
    // First, so that a resumed run still knows which tests are new.
    this.save({ leafproof_originals: evidence.write('originals.json', { version: 1, files: this.originals }) });
    for (const [file, bytes] of files) {
      if (bytes) writeAtomically(absolute(file), bytes);
      else fs.rmSync(absolute(file), { force: true });
    }
    this.save({ generatedTestFiles: this.files });
    return verdict;
  }
}
