import type { Verdict } from '../../model/verdict.js';
import { openProject } from '../../project/project.js';
import { addFacts } from '../../reconcile/facts.js';
import { factsOfScope } from '../../reconcile/scope-facts.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { policyOf } from '../judge.js';
import type { ScopeOptions } from '../scope.js';
import { readLanes } from './read-lanes.js';

/**
 * Fails for a test in no lane or no project, and for a spec that is not collected or does not parse. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function checkScope(options: ScopeOptions = {}): Promise<Verdict> {
  const { lane } = options;
  const project = await openProject(options);
  const suite = await readLanes(project, [], lane);
  const facts = factsOfScope(suite, { lane, literalOnly: project.literalOnly });
  return verdictOf(addFacts(facts, { notes: suite.notes }), policyOf(project, {}));
}
