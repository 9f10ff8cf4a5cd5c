import type { Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { supportLeafCheck } from '../../model/projects.js';
import type { Rules } from '../../model/rules.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { KINDS } from '../../reconcile/kinds.js';
import { staticVerdict, withProblems } from '../../reconcile/verdict.js';
import { pathFilters } from '../../reporter/playwright-args.js';
import { PROOF_FLAGS, record } from '../../workspace/record.js';
import { oldGaps } from '../baseline.js';
import { judge } from '../judge.js';
import { redIn } from '../red.js';
import { compareEdit, type Texts } from './compare-edit.js';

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
}

function formProblems(added: Leaf[], { mode, literalOnly }: ProofOptions, isSetup: (leaf: Leaf) => boolean): Problem[] {
  return added.flatMap((leaf): Problem[] => {
    const about = { ...identityOf(leaf), firm: true as const };
    if (literalOnly && leaf.computed)
      return [
        {
          kind: 'unresolved',
          ...about,
          cause: 'it comes from a loop, a table or a computed title',
          remedy: 'Write each test out, with a literal title.',
        },
      ];
    if (mode === 'red' && !leaf.parked && !isSetup(leaf))
      return [{ kind: 'no-scaffolds', ...about, cause: 'it carries no skip', remedy: 'Declare it with test.skip.' }];
    return [];
  });
}

/** What a run would have found, had there been one. */
function inactiveProblems(added: Leaf[]): Problem[] {
  return added
    .filter(({ parked, expectsFailure }) => parked || expectsFailure)
    .map((leaf) => ({ kind: leaf.parked ? 'skipped' : 'expected-failure', ...identityOf(leaf), firm: true }));
}

/** Runs the tests that are new or changed since `originals` were on the disk. No waiver of the project applies to them. */
export async function proveEdit(given: Project, rules: Rules, originals: Texts, options: ProofOptions): Promise<Proof> {
  const { before, after, changed, origins, problems } = await compareEdit(given, rules, originals, {});
  const isSetup = supportLeafCheck(rules);
  const isNew = (leaf: Leaf): boolean => !origins.has(titleKey(leaf));
  // An old parked test stays parked when a fixture under it changes.
  const owed = after.inventory.leaves.filter(
    (leaf) =>
      changed.has(titleKey(leaf)) &&
      (isNew(leaf) || !leaf.parked || (options.mode === 'red' && leaf.file in originals)),
  );
  const losses = problems.filter(
    ({ kind }) => KINDS[kind].severity === 'error' && (!options.executes || kind !== 'new-without-assertion'),
  );
  const faults = [...losses, ...formProblems(owed.filter(isNew), options, isSetup)];
  if (!options.executes) {
    const idle = owed.length === 0 ? [{ kind: 'no-tests', ...atConfig(after.inventory) } as const] : [];
    const parked = options.mode === 'expand' ? inactiveProblems(owed.filter(isNew)) : [];
    return { verdicts: [staticVerdict([...faults, ...idle, ...parked])], owed };
  }

  const check = async (leaves: Leaf[], asRed: boolean, files: string[] = []): Promise<Verdict> => {
    const keys = new Set(leaves.map(titleKey));
    const only = (leaf: Leaf): boolean => keys.has(titleKey(leaf));
    const project: Project = {
      ...given,
      paths: [...new Set([...files, ...leaves.map(({ file }) => file)])],
      settings: { generated: given.settings.generated, severity: { 'no-assertion': 'error' } },
      waivers: { baseline: oldGaps(before.inventory) },
      story: asRed ? given.story : undefined,
      literalOnly: false,
      allowDynamic: false,
    };
    if (asRed) return redIn(project, { only });
    return judge(project, await record(project, [...pathFilters(project.paths), ...PROOF_FLAGS]), { only });
  };

  const isRed = options.mode === 'red';
  const main = owed.filter((leaf) => !isRed || leaf.parked);
  const touched = owed.filter((leaf) => isRed && !leaf.parked && !isNew(leaf));
  const verdict = withProblems(await check(main, isRed, Object.keys(originals)), faults, {});
  return { verdicts: [verdict, ...(touched.length > 0 ? [await check(touched, false)] : [])], owed };
}
