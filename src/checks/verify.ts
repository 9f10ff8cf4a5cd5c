import fs from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import type { Verdict } from '../model/verdict.js';
import { evidenceFolder } from '../reporter/evidence-folder.js';
import { readEvidenceAt, readFilesAt } from '../reporter/read-evidence.js';
import { importReports } from './import-reports.js';
import { type JudgeOptions, judge, type ModeOptions } from './judge.js';
import { openProject, type Project } from './project.js';
import { type ReviewOptions, reviewed } from './review.js';

export interface VerifyOptions extends JudgeOptions, ModeOptions, ReviewOptions {
  /** Files and folders of evidence. Default: `leafproof-report` beside the config. */
  evidence?: string[];
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function recordedEvidence({ root, config }: Project): Evidence[] {
  const folder = evidenceFolder(config.dir);
  if (!fs.existsSync(folder)) return [];
  if (!isWritable(folder))
    return [
      {
        status: 'unreadable',
        path: relativePath(root, folder),
        reason: 'it is read-only, so it may lack the latest run; name it with --evidence to use it',
      },
    ];
  // Configs that share a folder share its evidence folder. That is a fault only if this one has no run there.
  const all = readEvidenceAt([folder], root);
  const own = all.filter((item) => item.status === 'unreadable' || item.configFile === config.file);
  return own.length > 0 ? own : all;
}

async function evidenceOf(project: Project, options: VerifyOptions): Promise<Evidence[]> {
  const targets = (options.evidence ?? project.settings.evidence)?.map((target) => path.resolve(project.root, target));
  if (!targets) return recordedEvidence(project);
  const { evidence, reports } = readFilesAt(targets, project.root);
  return reports.length > 0
    ? [...evidence, ...(await importReports(project, reports, options.mode === 'red'))]
    : evidence;
}

/**
 * Reads recorded runs, and other reporters' files as runs. A missing, damaged or unsupported file is returned as
 * `unreadable`, so that `reconcile` fails on it.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function readEvidence(
  options: Pick<VerifyOptions, 'projectRoot' | 'config' | 'evidence' | 'mode' | 'env' | 'signal'> = {},
): Promise<Evidence[]> {
  return evidenceOf(await openProject(options), options);
}

/**
 * Reconciles recorded evidence with the source. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function verify(options: VerifyOptions = {}): Promise<Verdict> {
  return reviewed(await openProject(options), options, async (project) =>
    judge(project, await evidenceOf(project, options), options),
  );
}
