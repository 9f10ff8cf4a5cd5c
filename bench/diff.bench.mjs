import assert from 'node:assert/strict';
import { alternate, measure, speedUp } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

export default function* diffAgainstListing() {
  const files = generateSuite({ specs: 1000, projects: 3 });
  const project = createProject(files);
  commitAll(project);
  const codemod = (text) => text.replaceAll('adds up', 'should add up').replaceAll('cart.add(', 'cart.add(await ');
  const specs = Object.entries(files).filter(([file]) => file.startsWith('tests/'));
  project.write(Object.fromEntries(specs.map(([file, text]) => [file, codemod(text)])));
  const cold = (args) => () => {
    project.remove('node_modules/.cache');
    return measure(project, args);
  };

  const [diff, list] = alternate(
    3,
    cold([LEAFPROOF, 'diff', '--since=HEAD', '--format=json']),
    cold([PLAYWRIGHT, 'test', '--list']),
  );
  assert.equal(JSON.parse(diff.stdout).counts.compared, 10_000);
  assert.match(list.stdout, /Total: 30000 tests in 1000 files/);
  yield speedUp('a codemod of the titles and bodies of 1,000 specs, cold', diff, list, 4);
}
