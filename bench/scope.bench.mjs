import assert from 'node:assert/strict';
import { alternate, measure, speedUp } from './support/measure.mjs';
import { createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

export default function* scopeAgainstListing() {
  const files = generateSuite({ specs: 1000, projects: 3 });
  const size = `${(Object.values(files).join('').length / 1e6).toFixed(1)} MB`;
  const project = createProject(files);
  const scope = () => measure(project, [LEAFPROOF, 'scope', '--format', 'json']);
  const list = () => measure(project, [PLAYWRIGHT, 'test', '--list']);
  const cold = (take) => () => {
    project.remove('node_modules/.cache');
    return take();
  };

  const [coldScope, coldList] = alternate(3, cold(scope), cold(list));
  assert.equal(JSON.parse(coldScope.stdout).leaves.flatMap((leaf) => leaf.projects).length, 30_000);
  assert.match(coldList.stdout, /Total: 30000 tests in 1000 files/);
  yield speedUp(`1,000 specs (${size}), cold`, coldScope, coldList, 10);
  yield {
    label: 'peak memory, cold',
    figures: `${coldScope.memory.toFixed(0)} MB against ${coldList.memory.toFixed(0)} MB`,
    target: 'a third',
    met: coldScope.memory * 3 <= coldList.memory,
  };

  scope();
  const [warmScope, warmList] = alternate(5, scope, list);
  assert.equal(warmScope.stdout, coldScope.stdout);
  yield speedUp(`1,000 specs (${size}), warm`, warmScope, warmList, 4);
}
