// Runs the old tests on the new code, and the new tests on the old code.
import type { Change } from '../../change/change.js';
import { readVersion } from '../../change/versions.js';
import type { Leaf } from '../../model/inventory.js';
import { atConfig } from '../../model/problem.js';
import { type CrossedTest, hasPassed, type TestTrial, type TouchedTest } from '../../reconcile/rules/crossed.js';
import type { Assertion } from '../../scope/bodies/facts.js';
import { commitMixture } from '../../workspace/own-commits.js';
import type { Commits, SuiteAtCommit } from './commits.js';
import { runChosen, trialsIn } from './trials.js';

export interface Range {
  commits: Commits;
  base: SuiteAtCommit;
  head: SuiteAtCommit;
  change: Change;
  /** Ids of the only projects to run. */
  projects?: string[];
}

const NOT_RUN: TestTrial = { result: 'not-run' };
const NONE: TestTrial = { result: 'none' };

async function tryOn(
  { commits: { project, workspace }, base, change, projects }: Range,
  code: SuiteAtCommit,
  suite: SuiteAtCommit,
  leaves: Leaf[],
): Promise<(test: Leaf) => TestTrial> {
  if (leaves.length === 0) return () => NOT_RUN;
  const age = (side: SuiteAtCommit): string => (side === base ? 'old' : 'new');
  project.onProgress?.(`Running the ${age(suite)} tests on the ${age(code)} code`);
  const runWith = async (files: string[]): Promise<(test: Leaf) => TestTrial> => {
    const commit = await commitMixture(workspace, code.commit, suite.commit, files);
    return trialsIn(await runChosen(workspace, commit, suite, leaves, projects), suite);
  };
  // Markdown may be the product's content.
  const carried = change.files.filter(
    ({ file, role }) => role === 'test' || (role === 'neither' && !file.endsWith('.md')),
  );
  const files = code === suite ? [] : carried.map(({ file }) => file);
  const trials = await runWith(files);
  // The config holds the tests' tolerances, so it goes with them, unless it cannot start the other version's server.
  const config = atConfig(suite.inventory).file;
  const isStuck = files.includes(config) && leaves.every((leaf) => trials(leaf).result === 'not-run');
  return isStuck ? runWith(files.filter((file) => file !== config)) : trials;
}

function claimOf({ matcher, negated, expected }: Assertion): string {
  return JSON.stringify([matcher, negated, expected]);
}

export async function crossTests(
  range: Range,
  touched: TouchedTest[],
  passesAtHead: (test: Leaf) => boolean,
): Promise<CrossedTest[]> {
  const { base, head, change } = range;
  const known = touched.map((test) => ({
    ...test,
    passesAtHead: test.after !== undefined && passesAtHead(test.after),
    keepsExpectations: false,
  }));
  // Both versions are then the same code, which the new tests have just run on.
  if (!change.files.some(({ role }) => role === 'product'))
    return known.map((test) => ({
      ...test,
      isSameCode: true,
      oldOnNew: test.before ? NOT_RUN : NONE,
      newOnOld: test.after ? { result: test.passesAtHead ? 'passed' : 'not-run' } : NONE,
    }));

  const worthRunning = known.filter((test) => test.passesAtHead || !test.after);
  const oldTests = worthRunning.flatMap(({ before }) => (before && !before.parked ? before : []));
  const oldOnNew = await tryOn(range, head, base, oldTests);
  const newOnOld = await tryOn(
    range,
    base,
    head,
    worthRunning.flatMap(({ after }) => after ?? []),
  );
  const crossed: CrossedTest[] = known.map((test) => ({
    ...test,
    oldOnNew: test.before && !test.before.parked ? oldOnNew(test.before) : NONE,
    newOnOld: test.after ? newOnOld(test.after) : NONE,
  }));

  // An old test that was broken already has been repaired, not weakened.
  const suspects = crossed.filter((test) => test.oldOnNew.result === 'failed' && hasPassed(test.newOnOld));
  const oldOnOld = await tryOn(
    range,
    base,
    base,
    suspects.flatMap(({ before }) => before ?? []),
  );
  const { factsOf } = readVersion(head, new Set(), new Map());
  for (const suspect of suspects) {
    const { before = suspect.test, test } = suspect;
    const [old, now] = [change.factsBefore(before), factsOf(test)].map((facts) => facts?.assertions.map(claimOf));
    suspect.oldOnOld = oldOnOld(before);
    suspect.keepsExpectations = old?.every((claim) => now?.includes(claim)) ?? false;
  }
  return crossed;
}
