import type { Change } from '../../change/change.js';
import type { BaselineEntry } from '../../model/baseline.js';
import { groupBy } from '../../model/collections.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { supportLeafCheck } from '../../model/projects.js';
import type { Rules } from '../../model/rules.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import { KINDS } from '../../reconcile/kinds.js';
import type { Policy } from '../../reconcile/policy.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { runTests } from '../../workspace/run-tests.js';
import { type Overlay, type Workspace, withWorkspace } from '../../workspace/workspace.js';
import { factsOfResults, policyOf, withGapsOf } from '../judge.js';
import { changeOfEdit, type EditVersions } from './screen-edit.js';

/** The facts of one run, and the policy to judge them by. */
export interface ProofStep {
  facts: Facts;
  policy: Policy;
}

interface EditedTests {
  leaves: Leaf[];
  asRed: boolean;
  /** More files in which every test must be listed and collected. */
  files: string[];
}

/** What the files already had that cannot be listed is not this work's fault. */
function oldGaps({ unresolved }: Inventory): BaselineEntry[] {
  const sites = groupBy(unresolved, ({ file }) => [file]);
  return [...sites].map(([file, { length: count }]) => ({ kind: 'unresolved', file, count }));
}

/** Runs some tests of the newer version of `change`, which `workspace` shows, under none of the project's waivers. */
async function runEditedTests(
  given: Project,
  workspace: Workspace,
  change: Change,
  { leaves, asRed, files }: EditedTests,
): Promise<ProofStep> {
  const specs = new Set(leaves.map(({ file }) => file));
  // The workspace itself sees what a run writes, so there is nothing to ask git.
  const inventory = { ...withGapsOf(new Set([...files, ...specs]), change.after.inventory), tracked: {} };
  // A test in a serial group needs those before it, so whole files run.
  const toRun = asRed ? leaves : inventory.leaves.filter(({ file }) => specs.has(file));
  const results = await runTests(workspace, { inventory, leaves: toRun, asRed });

  const project: Project = {
    ...workspace.project,
    settings: { generated: given.settings.generated, severity: { 'no-assertion': 'error' } },
    waivers: { baseline: oldGaps(change.before.inventory) },
    story: asRed ? given.story : undefined,
  };
  const keys = new Set(leaves.map(titleKey));
  const options = { only: (leaf: Leaf): boolean => keys.has(titleKey(leaf)), ...(asRed && { mode: 'red' as const }) };
  return { facts: factsOfResults(project, inventory, results, options), policy: policyOf(project, options) };
}

export interface Proof {
  /** All must succeed. The first is about the new tests. */
  verdicts: Verdict[];
  /** The new and changed tests. */
  owed: Leaf[];
}

export interface ProofOptions {
  mode: 'red' | 'expand';
  literalOnly: boolean;
  /** False checks only the source. */
  executes: boolean;
  /** Runs the tests here, and not in a new workspace. What it showed is replaced. */
  workspace?: Workspace;
}

/** An old parked test stays parked when a fixture under it changes. A red check takes it up if its file was edited. */
function owedBy({ added, changed, files }: Change, mode: ProofOptions['mode']): Leaf[] {
  const edited = new Set(files.map(({ file }) => file));
  const isOwed = ({ parked, file }: Leaf): boolean => !parked || (mode === 'red' && edited.has(file));
  return [...added, ...changed.map(({ after }) => after).filter(isOwed)];
}

/** What is wrong with the way that the new tests are declared. */
function formProblems({ added, after }: Change, { mode, literalOnly, executes }: ProofOptions): Problem[] {
  const isSetup = supportLeafCheck(after.inventory.rules);
  return added.flatMap((leaf) => {
    const problems: Problem[] = [];
    const report = (kind: Problem['kind'], words?: Pick<Problem, 'cause' | 'remedy'>): void => {
      problems.push({ kind, ...identityOf(leaf), alwaysError: true, ...words });
    };
    if (literalOnly && leaf.computed)
      report('unresolved', {
        cause: 'it comes from a loop, a table or a computed title',
        remedy: 'Write each test out, with a literal title.',
      });
    else if (mode === 'red' && !leaf.parked && !isSetup(leaf))
      report('no-scaffolds', { cause: 'it carries no skip', remedy: 'Declare it with test.skip.' });
    // A run would have found these.
    if (mode === 'expand' && !executes && (leaf.parked || leaf.expectsFailure))
      report(leaf.parked ? 'skipped' : 'expected-failure');
    return problems;
  });
}

/** Judges the new and changed tests of `change`, whose newer version is the work tree with `overlay`. */
export async function proofSteps(
  project: Project,
  change: Change,
  overlay: Overlay | undefined,
  options: ProofOptions,
): Promise<[ProofStep, ...ProofStep[]]> {
  const { mode, executes, workspace } = options;
  const owed = owedBy(change, mode);
  const losses = change.problems.filter(
    ({ kind }) => KINDS[kind].severity === 'error' && !(executes && kind === 'new-without-assertion'),
  );
  const problems = [...losses, ...formProblems(change, options)];
  if (!executes || owed.length === 0) {
    if (owed.length === 0) problems.push({ kind: 'no-tests', ...atConfig(change.after.inventory) });
    return [{ facts: { static: true, problems }, policy: {} }];
  }

  const asRed = mode === 'red';
  const main = owed.filter((leaf) => !asRed || leaf.parked);
  // Active tests that the scaffolds' edit touched must still pass.
  const touched = asRed ? owed.filter((leaf) => !leaf.parked && change.keptAs(leaf)) : [];
  const runIn = async (place: Workspace): Promise<[ProofStep, ...ProofStep[]]> => {
    await place.show({ overlay });
    const edited = change.files.map(({ file }) => file);
    const { facts, policy } = await runEditedTests(project, place, change, { leaves: main, asRed, files: edited });
    const first = { facts: addFacts(facts, { changeProblems: problems }), policy };
    if (touched.length === 0) return [first];
    return [first, await runEditedTests(project, place, change, { leaves: touched, asRed: false, files: [] })];
  };
  return workspace ? runIn(workspace) : withWorkspace(project, runIn);
}

/** Runs the tests that an edit adds or changes, in a workspace. No waiver of the project applies to them. */
export async function proveOverlay(
  project: Project,
  rules: Rules,
  versions: EditVersions,
  options: ProofOptions,
): Promise<Proof> {
  const change = await changeOfEdit(project, rules, versions);
  const steps = await proofSteps(project, change, versions.after, options);
  return { verdicts: steps.map(({ facts, policy }) => verdictOf(facts, policy)), owed: owedBy(change, options.mode) };
}
