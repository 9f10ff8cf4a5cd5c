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
import { weigh } from '../../reconcile/weigh.js';
import { runTests } from '../../workspace/run-tests.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';
import { factsOfResults, policyOf, withGapsOf } from '../judge.js';
import { dependentsOf, regressionsAmong } from './dependents.js';
import { changeOfEdit, type EditVersions } from './screen-edit.js';

/** The facts of one run, and the policy to judge them by. */
export interface ProofStep {
  facts: Facts;
  policy: Policy;
}

interface EditedTests {
  leaves: Leaf[];
  asRed?: boolean;
  /** The version that the tests are of. Default: `after`. */
  side?: 'before' | 'after';
  /** More files in which every test must be listed and collected. */
  files?: string[];
}

/** What the files already had that cannot be listed is not this work's fault. */
function oldGaps({ unresolved }: Inventory): BaselineEntry[] {
  const sites = groupBy(unresolved, ({ file }) => [file]);
  return [...sites].map(([file, { length: count }]) => ({ kind: 'unresolved', file, count }));
}

/**
 * Runs some tests of the version of `change` that `workspace` shows, under none of the project's waivers.
 * It gives a function that judges any of the tests that ran.
 */
async function runEditedTests(
  given: Project,
  workspace: Workspace,
  change: Change,
  { leaves, asRed = false, side = 'after', files = [] }: EditedTests,
): Promise<(judged: Leaf[]) => ProofStep> {
  const specs = new Set(leaves.map(({ file }) => file));
  // The workspace itself sees what a run writes, so there is nothing to ask git.
  const inventory = { ...withGapsOf(new Set([...files, ...specs]), change[side].inventory), tracked: {} };
  // A test in a serial group needs those before it, so whole files run.
  const toRun = asRed ? leaves : inventory.leaves.filter(({ file }) => specs.has(file));
  const results = await runTests(workspace, { inventory, leaves: toRun, asRed });

  const project: Project = {
    ...workspace.project,
    settings: { generated: given.settings.generated, severity: { 'no-assertion': 'error' } },
    waivers: { baseline: oldGaps(change.before.inventory) },
    story: asRed ? given.story : undefined,
  };
  return (judged) => {
    const keys = new Set(judged.map(titleKey));
    const options = { only: (leaf: Leaf): boolean => keys.has(titleKey(leaf)), ...(asRed && { mode: 'red' as const }) };
    return { facts: factsOfResults(project, inventory, results, options), policy: policyOf(project, options) };
  };
}

export interface MutantCount {
  noticed: number;
  total: number;
}

/** What `mutate` made of the new tests, or else why it could measure nothing. */
export type Strength = { count: MutantCount; verdict: Verdict } | { reason: string };

export interface Proof {
  /** All must succeed. The first is about the new tests. */
  verdicts: Verdict[];
  /** The new and changed tests. */
  owed: Leaf[];
  change: Change;
  /** Present if the tests passed and were then to be run with mutants. */
  strength?: Strength;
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

function errorsOf({ facts, policy }: ProofStep): Problem[] {
  return weigh(facts, policy).errors;
}

/** Judges the new and changed tests of `change`, and requires the old ones that depend on its files to pass still. */
export async function proofSteps(
  project: Project,
  change: Change,
  versions: EditVersions,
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
  const dependents = dependentsOf(change);
  const runIn = async (place: Workspace): Promise<[ProofStep, ...ProofStep[]]> => {
    const run = (tests: EditedTests): Promise<(judged: Leaf[]) => ProofStep> =>
      runEditedTests(project, place, change, tests);
    await place.show({ overlay: versions.after });
    const edited = change.files.map(({ file }) => file);
    const judgeMain = await run({ leaves: main, asRed, files: edited });
    const { facts, policy } = judgeMain(main);
    const active = [...touched, ...dependents];
    // An ordinary run takes whole files, so it may already have run them all.
    const specs = new Set(asRed ? [] : main.map(({ file }) => file));
    const hasRun = active.every(({ file }) => specs.has(file));
    const judgeActive = hasRun ? judgeMain : await run({ leaves: active });
    const others = touched.length > 0 ? [judgeActive(touched)] : [];

    const errors = dependents.length > 0 ? errorsOf(judgeActive(dependents)) : [];
    // The main step reports what went wrong with its run as a whole.
    const unreported = errors.filter(({ titlePath }) => titlePath || !hasRun);
    const broken = await regressionsAmong(unreported, dependents, change, async (leaves) => {
      await place.show({ overlay: versions.before });
      return errorsOf((await run({ leaves, side: 'before' }))(leaves));
    });
    return [{ facts: addFacts(facts, { changeProblems: [...problems, ...broken] }), policy }, ...others];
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
  const steps = await proofSteps(project, change, versions, options);
  return {
    verdicts: steps.map(({ facts, policy }) => verdictOf(facts, policy)),
    owed: owedBy(change, options.mode),
    change,
  };
}
