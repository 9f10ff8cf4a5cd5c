import fs from 'node:fs';
import path from 'node:path';
import { repositoryRoot } from '../host/git.js';
import { configPath } from '../host/playwright.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence, Run } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import { projectsMatching } from '../model/projects.js';
import type { Rules } from '../model/rules.js';
import type { Verdict } from '../model/verdict.js';
import { reconcile } from '../reconcile/reconcile.js';
import { evidenceFolder } from '../reporter/evidence-folder.js';
import { loadRules } from '../reporter/listing.js';
import { readEvidenceAt } from '../reporter/read-evidence.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';
import { openProject, type Project, type ProjectOptions, playwrightIn } from './project.js';
import { inventoryOf } from './scope.js';

export interface JudgeOptions extends ProjectOptions {
  /** Names of the only projects that are owed, with their setup and teardown projects. `*` is a wildcard. */
  projects?: string[];
}

export interface VerifyOptions extends JudgeOptions {
  /** Files and folders of evidence. Default: `leafproof-report` beside the config. */
  evidence?: string[];
}

function projectIdsNamed(names: string[], rules: Rules): string[] {
  return names.flatMap((name) => {
    const ids = projectsMatching(name, rules);
    if (ids.length > 0) return ids;
    throw new LeafproofError(
      'usage',
      `No project is named "${name}". There are: ${rules.projects.map((p) => `"${p.name}"`).join(', ')}.`,
    );
  });
}

/** The run's own rules spare this job the run's environment. They hold only while the config is the same. */
function recordedRules({ config }: Project, runs: Run[]): Rules | undefined {
  const hash = config.file && hashText(diskTree.readText(configPath(config)) ?? '');
  return runs.findLast((run) => !config.file || run.sources[config.file] === hash)?.rules;
}

export async function judge(project: Project, evidence: Evidence[], options: JudgeOptions): Promise<Verdict> {
  const runs = evidence
    .filter((item): item is Run => 'rules' in item && item.configFile === project.config.file)
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
  const inventory = await inventoryOf(project, recordedRules(project, runs) ?? loadRules(playwrightIn(project)), runs);
  const { severity, generated } = project.settings;
  const projects = options.projects?.length ? projectIdsNamed(options.projects, inventory.rules) : undefined;
  const verdict = reconcile(inventory, evidence, { severity, generated, projects });
  if (
    repositoryRoot(project.config.dir)
      ? !inventory.tracked || runs.some(({ git }) => !git)
      : runs.some(({ git }) => git)
  )
    verdict.notes.push(
      'Git could not be read for the run or for this check, so only tests and their imports were compared.',
    );
  return verdict;
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function evidenceOf({ root, config, settings }: Project, named = settings.evidence): Evidence[] {
  if (named)
    return readEvidenceAt(
      named.map((target) => path.resolve(root, target)),
      root,
    );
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

/**
 * Reads recorded runs. A missing or damaged file is returned as `unreadable`, so that `reconcile` fails on it.
 * @throws LeafproofError for bad options or settings.
 */
export async function readEvidence(
  options: Pick<VerifyOptions, 'projectRoot' | 'config' | 'evidence'> = {},
): Promise<Evidence[]> {
  return evidenceOf(await openProject(options), options.evidence);
}

/**
 * Reconciles recorded evidence with the source. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function verify(options: VerifyOptions = {}): Promise<Verdict> {
  const project = await openProject(options);
  return judge(project, evidenceOf(project, options.evidence), options);
}
