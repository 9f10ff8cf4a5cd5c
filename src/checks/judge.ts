import { repositoryRoot } from '../host/git.js';
import { configPath } from '../host/playwright.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence, Run } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { projectsMatching } from '../model/projects.js';
import type { Rules } from '../model/rules.js';
import type { Verdict } from '../model/verdict.js';
import { type Project, type ProjectOptions, playwrightIn } from '../project/project.js';
import { addFacts, type Facts } from '../reconcile/facts.js';
import type { Policy } from '../reconcile/policy.js';
import { factsOf } from '../reconcile/reconcile.js';
import { scaffoldsOf } from '../reconcile/scaffolds.js';
import { verdictOf } from '../reconcile/verdict.js';
import { loadRules } from '../reporter/listing.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';
import { inventoryOf } from './scope.js';

export interface JudgeOptions extends ProjectOptions, Pick<Policy, 'only'> {
  /** Names of the only projects that are owed, with their setup and teardown projects. `*` is a wildcard. */
  projects?: string[];
  /** The only lane that is owed. */
  lane?: string;
}

export type ModeOptions = Pick<Policy, 'mode' | 'active'>;

export function projectIdsNamed(names: string[], rules: Rules): string[] {
  return names.flatMap((name) => {
    const ids = projectsMatching(name, rules);
    if (ids.length > 0) return ids;
    const known = [...new Set(rules.projects.map((project) => `"${project.name}"`))].join(', ');
    throw new LeafproofError('usage', `No project is named "${name}". There are: ${known}.`);
  });
}

/** The finished runs of this project's config that the reporter recorded, oldest first. */
function recordedRuns({ config }: Project, evidence: Evidence[]): Run[] {
  return evidence
    .filter((item): item is Run => 'rules' in item && item.configFile === config.file)
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
}

/** The run's own rules spare this job the run's environment. They hold only while the config is the same. */
function recordedRules({ config }: Project, runs: Run[]): Rules | undefined {
  const hash = config.file && hashText(diskTree.readText(configPath(config)) ?? '');
  return runs.findLast((run) => run.importedFrom || !config.file || run.sources[config.file] === hash)?.rules;
}

function gitNotes(project: Project, inventory: Inventory, runs: Run[]): string[] {
  const hashed = runs.filter(({ importedFrom }) => !importedFrom);
  const isUnread = repositoryRoot(project.config.dir)
    ? hashed.some(({ git }) => !git || !inventory.tracked)
    : hashed.some(({ git }) => git);
  return isUnread
    ? ['Git could not be read for the run or for this check, so only tests and their imports were compared.']
    : [];
}

/** What the evidence cannot establish. */
export function evidenceNotes(project: Project, inventory: Inventory, evidence: Evidence[]): string[] {
  const runs = recordedRuns(project, evidence);
  return [...new Set(runs.flatMap((run) => run.limits ?? [])), ...gitNotes(project, inventory, runs)];
}

export function policyOf({ settings, story, waivers }: Project, options: JudgeOptions & ModeOptions): Policy {
  const { mode, active, only } = options;
  return { severity: settings.severity, generated: settings.generated, mode, active, only, story, ...waivers };
}

/** The inventory to judge `evidence` against. */
export function inventoryFor(project: Project, evidence: Evidence[]): Promise<Inventory> {
  const runs = recordedRuns(project, evidence);
  return inventoryOf(project, recordedRules(project, runs) ?? loadRules(playwrightIn(project)), runs);
}

/** The facts that `evidence` gives about `inventory`. */
export async function gatherFacts(
  project: Project,
  inventory: Inventory,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Facts> {
  const projects = options.projects?.length ? projectIdsNamed(options.projects, inventory.rules) : undefined;
  const judged =
    options.mode === 'red'
      ? (await import('./confirmed-assertions.js')).withConfirmedAssertions(evidence, project)
      : evidence;
  const facts = factsOf(inventory, judged, { ...policyOf(project, options), projects });
  return addFacts(facts, { notes: evidenceNotes(project, inventory, evidence) });
}

export async function judgeInventory(
  project: Project,
  inventory: Inventory,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Verdict> {
  return verdictOf(await gatherFacts(project, inventory, evidence, options), policyOf(project, options));
}

/** Judges the project's config as a whole, whatever lanes there are. */
export async function judge(
  project: Project,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Verdict> {
  const inventory = await inventoryFor(project, evidence);
  // Whoever made a red run may have taken the skips out of the source itself.
  const active = options.active || (options.mode === 'red' && scaffoldsOf(inventory).length === 0);
  return judgeInventory(project, inventory, evidence, { ...options, active });
}
