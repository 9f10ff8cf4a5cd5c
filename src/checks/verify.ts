import fs from 'node:fs';
import path from 'node:path';
import { configPath } from '../host/playwright.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence, Run } from '../model/evidence.js';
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

/** Matches as Playwright's --project does. */
function projectIdsNamed(names: string[], { projects }: Rules): string[] {
  return names.flatMap((name) => {
    const pattern = new RegExp(`^${name.replace(/[^\w\s*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i');
    const ids = projects.filter((project) => pattern.test(project.name)).map(({ id }) => id);
    if (ids.length > 0) return ids;
    throw new LeafproofError(
      'usage',
      `No project is named "${name}". There are: ${projects.map((p) => `"${p.name}"`).join(', ')}.`,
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
  return reconcile(inventory, evidence, { severity, generated, projects });
}

function evidenceOf({ root, config, settings }: Project, named = settings.evidence): Evidence[] {
  const usual = evidenceFolder(config.dir);
  const targets = named?.map((target) => path.resolve(root, target)) ?? (fs.existsSync(usual) ? [usual] : []);
  return readEvidenceAt(targets, root);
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
