import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { editedSince } from '../host/work-tree.js';
import type { Check } from '../model/checks.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import type { Evidence, Run } from '../model/evidence.js';
import type { Leaf } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import { relativePath } from '../model/paths.js';
import { rebaser } from '../model/rebase.js';
import type { Rules } from '../model/rules.js';
import { type Project, playwrightIn } from '../project/project.js';
import type { ReportFile } from '../reporter/read-evidence.js';
import { isMarkedGenerated } from '../reporter/replacement.js';
import { replayBlob } from '../reporter/reports/blob.js';
import { runOfJson } from '../reporter/reports/json.js';
import { numberRepetitions, type UnnumberedRun } from '../reporter/reports/repetitions.js';
import { runOfTea } from '../reporter/reports/tea.js';
import { siteFinder } from '../scope/hook-sites.js';
import { diskTree } from '../scope/source-tree.js';
import { activatedPoints } from '../scope/textual-activation.js';
import { mergeReports } from '../workspace/launch.js';
import { loadRules } from '../workspace/listing.js';
import { inventoryOf } from './scope.js';

/** The source's leaves and checks, with paths from the config's folder as in evidence. */
async function readSource(project: Project, rules: Rules): Promise<{ leaves: Leaf[]; checks: Check[] }> {
  const { leaves, checks = [] } = await inventoryOf(project, rules);
  const { leaf, file } = rebaser(relativePath(project.config.dir, project.root));
  return { leaves: leaves.map(leaf), checks: checks.map((check) => ({ ...check, file: file(check.file) })) };
}

/** Gives results of scaffolds that were activated in a copy the positions that they have in the source. */
function placeScaffolds(runs: Run[], leaves: Leaf[], configDir: string): void {
  const scaffolds = new Map<string, Leaf>();
  for (const leaf of leaves.filter(({ parked }) => parked)) {
    const text = diskTree.readText(path.resolve(configDir, leaf.declaredIn ?? leaf.file)) ?? '';
    for (const point of activatedPoints(text, leaf)) scaffolds.set(leafKey({ ...leaf, ...point }), leaf);
  }
  for (const execution of runs.flatMap(({ executions }) => executions)) {
    const { line, column } = scaffolds.get(leafKey(execution)) ?? execution;
    Object.assign(execution, { line, column });
  }
}

/** A report has no hashes, so time alone shows a later edit. Scaffolds may have been parked again since a red run. */
async function markNewerSpecs(run: Run, report: string, configDir: string, leaves: Leaf[]): Promise<Run> {
  const filesOf = ({ file, declaredIn = file }: Pick<Leaf, 'file' | 'declaredIn'>): string[] => [file, declaredIn];
  const parked = new Set(leaves.filter((leaf) => leaf.parked).flatMap(filesOf));
  const specs = [...new Set(run.executions.flatMap(filesOf))].filter((file) => !parked.has(file));
  if (run.importedFrom === 'tea-atdd-red-check') return run;
  const edited = await editedSince(configDir, specs, Date.parse(run.startedAt), fs.statSync(report).mtimeMs);
  // A merging job may have to generate its specs again.
  return Object.assign(run, { changedDuringRun: edited.filter((file) => !isMarkedGenerated(configDir, file)) });
}

/** Turns other reporters' files into runs. One that can prove nothing becomes `unreadable`. */
export async function importReports(project: Project, files: ReportFile[], isRed: boolean): Promise<Evidence[]> {
  const rules = await loadRules(playwrightIn(project));
  const checkout = { root: project.root, configDir: project.config.dir, rules };
  const needsSource = isRed || files.some(({ report }) => report.format === 'playwright-json');
  const source = needsSource ? await readSource(project, rules) : { leaves: [], checks: [] };
  const sites = { ...siteFinder(checkout.configDir), checks: source.checks };
  const leaves = isRed ? source.leaves : [];
  const unnumbered: UnnumberedRun[] = [];
  const replay = (folder: string, variables: NodeJS.ProcessEnv): ReturnType<typeof mergeReports> => {
    const env = { ...(project.env ?? process.env), ...variables };
    return mergeReports(folder, { ...playwrightIn(project), env, reporter: 'reporter' });
  };
  const convert = async ({ report, digest }: ReportFile): Promise<Run> => {
    if (report.format === 'playwright-blob') return replayBlob(report.content, digest, checkout, replay);
    if (report.format === 'tea-atdd-red-check') {
      if (!isRed) throw new Error('it is a tea-atdd-red-check report, which counts only with --mode red');
      return runOfTea(report.content, digest, checkout, leaves);
    }
    const converted = runOfJson(report.content, digest, checkout, sites);
    unnumbered.push(converted);
    return converted.run;
  };

  const evidence = await pLimit(os.availableParallelism()).map(files, (file) =>
    convert(file)
      .then((run) => markNewerSpecs(run, path.resolve(project.root, file.path), checkout.configDir, leaves))
      .catch((error): Evidence => {
        project.signal?.throwIfAborted();
        if (error instanceof LeafproofError) throw error;
        return { status: 'unreadable', path: file.path, reason: messageOf(error) };
      }),
  );
  const runs = evidence.filter((item) => 'executions' in item);
  placeScaffolds(runs, leaves, checkout.configDir);
  numberRepetitions(unnumbered);
  return evidence;
}
