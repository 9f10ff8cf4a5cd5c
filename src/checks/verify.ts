import fs from 'node:fs';
import path from 'node:path';
import { envStamps } from '../host/env-files.js';
import type { ConfigLocation } from '../host/playwright.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import type { Verdict } from '../model/verdict.js';
import { openLanes, withoutLanes } from '../project/lanes.js';
import { openProject, type Project } from '../project/project.js';
import { evidenceFolder } from '../reporter/evidence-folder.js';
import { readEvidenceAt, readFilesAt } from '../reporter/read-evidence.js';
import { withHashesOf } from '../reporter/replacement.js';
import { laterFailures } from '../reporter/unrecorded.js';
import { gatherLaneFacts, type JudgeOptions, type ModeOptions } from './judge.js';
import { type ReviewOptions, reviewed } from './review.js';

export interface VerifyOptions extends JudgeOptions, ModeOptions, ReviewOptions {
  /** Files and folders of evidence. Default: `leafproof-report` beside the config. */
  evidence?: string[];
}

function evidenceIn(folder: string, root: string): Evidence[] {
  if (!fs.existsSync(folder)) return [];
  try {
    fs.accessSync(folder, fs.constants.W_OK);
  } catch {
    const reason = 'it is read-only, so it may lack the latest run; name it with --evidence to use it';
    return [{ status: 'unreadable', path: relativePath(root, folder), reason }];
  }
  return readEvidenceAt([folder], root);
}

function recordedEvidence(root: string, configs: ConfigLocation[]): Evidence[] {
  const folders = new Set(configs.map(({ dir }) => evidenceFolder(dir)));
  const all = [...folders].flatMap((folder) => evidenceIn(folder, root));
  // Configs that share a folder share its evidence folder. That is a fault only if these have no run there.
  const own = all.filter(
    (item) => item.status === 'unreadable' || configs.some(({ file }) => item.configFile === file),
  );
  return own.length > 0 ? own : all;
}

async function evidenceOf(project: Project, options: VerifyOptions): Promise<Evidence[]> {
  const lanes = openLanes(project);
  const targets = (options.evidence ?? project.settings.evidence)?.map((target) => path.resolve(project.root, target));
  const configs = lanes.map((lane) => lane.project.config);
  const { evidence, reports } = targets
    ? readFilesAt(targets, project.root)
    : { evidence: recordedEvidence(project.root, configs), reports: [] };
  const dirs = configs.map(({ dir }) => dir);
  // Whoever names the evidence asks about those runs, not about the latest.
  if (!options.evidence)
    evidence.push(...laterFailures(evidence, targets ?? dirs.map((dir) => evidenceFolder(dir)), dirs, project.root));
  if (reports.length === 0) return evidence;
  const { importReports } = await import('./import-reports.js');
  const reported = lanes.find(({ name }) => name === options.lane)?.project ?? project;
  return [...evidence, ...(await importReports(reported, reports, options.mode === 'red'))];
}

/** A red run ignores lanes. */
function inMode(project: Project, { mode, lane }: VerifyOptions): Project {
  if (mode !== 'red') return project;
  if (lane !== undefined) throw new LeafproofError('usage', '--mode red and --lane exclude each other.');
  return withoutLanes(project);
}

/**
 * Reads recorded runs, and other reporters' files as runs. A missing, damaged or unsupported file is returned as
 * `unreadable`, so that `reconcile` fails on it.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function readEvidence(
  options: Pick<VerifyOptions, 'projectRoot' | 'config' | 'evidence' | 'mode' | 'env' | 'signal'> = {},
): Promise<Evidence[]> {
  const project = inMode(await openProject(options), options);
  const { dir } = project.config;
  return (await evidenceOf(project, options)).map((item) => {
    if (!('rules' in item) || !item.unversioned) return item;
    const sources = withHashesOf(Object.keys(item.unversioned), {}, dir);
    return { ...item, onDisk: { sources, envFiles: envStamps(dir, Object.keys(item.envFiles ?? {})) } };
  });
}

/**
 * Reconciles recorded evidence with the source. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function verify(options: VerifyOptions = {}): Promise<Verdict> {
  return reviewed(await openProject(options), options, async (given) => {
    const project = inMode(given, options);
    const active = options.active || undefined;
    return gatherLaneFacts(project, await evidenceOf(project, options), { ...options, active });
  });
}
