// Gives an example to the rules of its section, with no disk and no process.
import { expect } from 'vitest';
import { compareSides } from '../../../src/change/change.js';
import { objectionsTo } from '../../../src/checks/edits/screen-edit.js';
import { alteredTests } from '../../../src/checks/gate/test-rules.js';
import { unmutatedProblems } from '../../../src/checks/mutate/unmutated.js';
import { atConfig } from '../../../src/model/problem.js';
import { readCriteria } from '../../../src/project/story/criteria.js';
import { addFacts } from '../../../src/reconcile/facts.js';
import { factsOfSuite } from '../../../src/reconcile/reconcile.js';
import { staleBaselineProblems } from '../../../src/reconcile/rules/baseline.js';
import { judgeCrossed, missingProof } from '../../../src/reconcile/rules/crossed.js';
import { looserSettings } from '../../../src/reconcile/rules/loosening.js';
import { factsOfMutants } from '../../../src/reconcile/rules/mutants.js';
import { verdictOf } from '../../../src/reconcile/verdict.js';
import { runOf } from '../../reconcile/runs.js';
import { rulesOf, sideOf } from '../../support/memory.js';
import { PRODUCT, SPEC, START, specOf } from './page.js';

export function sideFor(example) {
  const files = { 'playwright.config.ts': '', [PRODUCT]: example.product, [SPEC]: specOf(example) };
  if (example.copy) files[example.copy] = files[SPEC];
  if (example.edited) files[example.edited] += '// edited\n';
  return sideOf(files, { rules: rulesOf(...(example.projects ?? [])), checks: true });
}

const changeTo = async (example, options = {}) => compareSides(await sideFor(START), await sideFor(example), options);
const bodyOf = (leaf, example) => (leaf.titlePath[0] === example.title ? example.body : example.newBody);

/** Runs a test's body on a version of the product. Vitest has the same matchers as Playwright for plain values. */
async function resultOf(body, product, onReach = () => {}) {
  const run = new Function(
    'expect',
    'onReach',
    `${product.replaceAll('export ', '')} return (async () => {${body}})()`,
  );
  return run(expect, onReach).then(
    () => 'passed',
    () => 'failed',
  );
}

async function verified(example) {
  const { inventory } = await sideFor(example);
  const ranOn = example.ranBeforeEdit ? (await sideFor(START)).inventory : inventory;
  const { evidence = (run) => [run], lane, story, baseline = [] } = example;
  const policy = { ...example.policy, baseline };
  if (story) policy.story = { file: 'story.md', criteria: readCriteria(story, 'story.md') };
  const runs = evidence(runOf(ranOn, example.ending));
  const facts = factsOfSuite(
    { lanes: [{ name: lane ? 'pr' : '', lane: lane ?? {}, whole: inventory, evidence: runs }] },
    policy,
  );
  return verdictOf(addFacts(facts, { problems: staleBaselineProblems(baseline, facts, policy) }), policy);
}

async function diffed(example) {
  const { problems } = await changeTo(example);
  return verdictOf({ changeProblems: [...problems, ...looserSettings({}, example.settings ?? {})] });
}

async function gated(example) {
  const { after, added, changed } = await changeTo(example);
  const newTests = example.isNew ? after.inventory.leaves : added;
  const crossed = await Promise.all(
    [...changed, ...newTests.map((leaf) => ({ after: leaf }))].map(async (test) => {
      const body = bodyOf(test.after, example);
      return {
        ...test,
        test: test.after,
        passesAtHead: (await resultOf(body, example.product)) === 'passed',
        oldOnNew: { result: test.before ? await resultOf(START.body, example.product) : 'none' },
        newOnOld: example.isNew
          ? { result: 'failed', lacked: 'module' }
          : { result: await resultOf(body, START.product) },
      };
    }),
  );
  const ofTests = crossed.flatMap((test) => judgeCrossed(test).problem ?? []);
  return verdictOf({ changeProblems: [...ofTests, ...missingProof([PRODUCT], crossed)] });
}

async function mutated(example) {
  const { inventory } = await sideFor(example);
  const { product, mutant } = example;
  const faulty = product.replace(mutant.original, `(onReach(), ${mutant.replacement})`);
  const unmutated = new Map();
  const result = { ...mutant, file: PRODUCT, line: 1, column: 1, ranBy: [] };
  for (const leaf of inventory.leaves) {
    unmutated.set(leaf, await resultOf(bodyOf(leaf, example), product));
    let isReached = false;
    const ending = await resultOf(bodyOf(leaf, example), faulty, () => (isReached = true));
    if (ending === 'failed') result.noticedBy = leaf;
    else if (isReached) result.ranBy.push(leaf);
  }
  const evidence = [runOf(inventory, (leaf) => unmutated.get(leaf))];
  const problems = unmutatedProblems({ evidence, problems: [] }, inventory);
  if (problems.length > 0) return verdictOf({ problems });
  const status = result.noticedBy ? 'noticed' : result.ranBy.length > 0 ? 'unnoticed' : 'unreached';
  const neverLoaded = example.isRemote ? atConfig(inventory) : undefined;
  return verdictOf(factsOfMutants({ results: [{ ...result, status }], neverLoaded }));
}

async function madeGreen(example) {
  const change = await changeTo(example, { overSameProduct: true });
  return verdictOf({ problems: alteredTests(change.before.inventory.leaves, change) });
}

/** The verdict on an example, by the heading of its section. */
export const IN_MEMORY = {
  'Source and evidence': verified,
  'A change': diffed,
  'The gate': gated,
  'A green commit': madeGreen,
  "An agent's edit": async (example) => verdictOf({ problems: objectionsTo(await changeTo(example), new Set()) }),
  Mutants: mutated,
};

/** The sections that need Playwright or git, which finding-examples.e2e.test.ts runs. */
export const [RUNNING, SCAFFOLDS, COMMITS] = ['Running a test', 'Scaffolds', 'Commits'];
