// What another orchestrator calls to judge an agent's edit.
import fs from 'node:fs';
import path from 'node:path';
import type { Change, TestName } from '../../change/change.js';
import { LeafproofError } from '../../model/errors.js';
import { titleKey } from '../../model/leaf.js';
import { ancestors, isWithin, relativePath } from '../../model/paths.js';
import type { Problem } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import { openProject, type Project, type ProjectOptions, playwrightIn } from '../../project/project.js';
import { addFacts } from '../../reconcile/facts.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { weigh } from '../../reconcile/weigh.js';
import { diskTree } from '../../scope/source-tree.js';
import { loadRules } from '../../workspace/listing.js';
import type { Overlay } from '../../workspace/workspace.js';

/** The new content of each file, by its path from the project root. `null` removes the file. */
export type FileEdits = Record<string, Uint8Array | string | null> | Map<string, Uint8Array | string | null>;

export interface ScreenEditOptions extends Pick<ProjectOptions, 'projectRoot' | 'config' | 'cache' | 'env' | 'signal'> {
  /** An edit that is not on the disk. It is never written there. */
  edit: FileEdits;
  /** Tests on the disk that the same piece of work wrote. The edit may correct what they expect. */
  ownTests?: TestName[];
}

export interface ProveEditOptions
  extends ScreenEditOptions,
    Pick<ProjectOptions, 'literalOnly' | 'story' | 'onProgress'> {
  /** `red` requires each new test to be a skipped scaffold that fails on an assertion. Default: `pass`. */
  mode?: 'pass' | 'red';
}

/** The file that writing to `named` would change, since a link among the tests may lead to the product. */
function targetOf(named: string, root: string): string {
  const absolute = path.resolve(root, named);
  const refusal = (reason: string): Error => new LeafproofError('usage', `The edit names ${named}, which ${reason}.`);
  if (ancestors(path.dirname(absolute)).some((each) => diskTree.kind(each) === 'file'))
    throw refusal('is below a file');
  const existing = ancestors(absolute).find((each) => fs.lstatSync(each, { throwIfNoEntry: false })) ?? absolute;
  if (!fs.existsSync(existing)) throw refusal('is a broken link');
  const file = relativePath(root, path.join(diskTree.realPath(existing), path.relative(existing, absolute)));
  if (!isWithin(file, '.') || path.isAbsolute(file)) throw refusal('is outside the project root');
  if (/(^|\/)(\.git|node_modules)(\/|$)/i.test(file)) throw refusal('belongs to git or to an installed package');
  if (diskTree.kind(absolute) === 'directory') throw refusal('is a folder');
  return file;
}

function overlayOf(edit: FileEdits, root: string): Overlay {
  if (typeof edit !== 'object' || edit === null)
    throw new LeafproofError('usage', 'The option "edit" must give the content of each file by its path.');
  const overlay: Overlay = new Map();
  for (const [named, content] of edit instanceof Map ? edit : Object.entries(edit)) {
    if (content !== null && typeof content !== 'string' && !(content instanceof Uint8Array))
      throw new LeafproofError('usage', `The edit must give ${named} a string, bytes or null.`);
    overlay.set(targetOf(named, root), content);
  }
  return overlay;
}

interface ScreenedEdit {
  project: Project;
  overlay: Overlay;
  change: Change;
  problems: Problem[];
}

async function screen(options: ScreenEditOptions): Promise<ScreenedEdit> {
  const project = await openProject(options);
  const overlay = overlayOf(options.edit, project.root);
  // Loaded only now, since it brings in Babel.
  const [rules, { changeOfEdit, objectionsTo }] = await Promise.all([
    loadRules(playwrightIn(project)),
    import('./screen-edit.js'),
  ]);
  const change = await changeOfEdit(project, rules, { after: overlay });
  return { project, overlay, change, problems: objectionsTo(change, new Set(options.ownTests?.map(titleKey))) };
}

/**
 * Says whether an edit may be written: it touches only test code, and loses or weakens no test. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function screenEdit(options: ScreenEditOptions): Promise<Verdict> {
  const { problems } = await screen(options);
  return verdictOf({ static: true, problems });
}

/**
 * Screens an edit and, if it may be written, runs the tests that it adds, changes or may break, in a disposable copy.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function proveEdit(options: ProveEditOptions): Promise<Verdict> {
  const { mode = 'pass' } = options;
  if (mode !== 'pass' && mode !== 'red') throw new LeafproofError('usage', 'The mode must be "pass" or "red".');
  const { project, overlay, change, problems } = await screen(options);
  if (weigh({ problems }).errors.length > 0) return verdictOf({ static: true, problems });

  const { proofSteps } = await import('./prove-edit.js');
  const steps = await proofSteps(
    project,
    change,
    { after: overlay },
    {
      mode: mode === 'red' ? 'red' : 'expand',
      literalOnly: project.literalOnly,
      executes: true,
    },
  );
  const facts = addFacts(...steps.map((step) => step.facts), { changeProblems: problems });
  return verdictOf(facts, steps[0].policy);
}
