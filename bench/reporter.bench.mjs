import assert from 'node:assert/strict';
import { alternate, measure, seconds } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

export default function* reporterOverhead() {
  for (const [specs, rounds] of [
    [2, 11],
    [200, 5],
  ]) {
    const project = createProject(generateSuite({ specs, projects: 1 }));
    commitAll(project);
    const run = (reporters) => () => measure(project, [PLAYWRIGHT, 'test', `--reporter=${reporters}`]);
    run('dot')();
    const [plain, recorded] = alternate(rounds, run('dot'), run('dot,leafproof/reporter'));
    assert.equal(JSON.parse(measure(project, [LEAFPROOF, 'verify', '--format', 'json']).stdout).outcome, 'pass');
    const added = (key) => `${(recorded[key] - plain[key]).toFixed(0)} ms on ${seconds(plain[key])}`;
    yield {
      label: `added to a run of ${specs * 10} tests`,
      figures: `${added('wall')}; CPU ${added('cpu')}`,
      target: '2% or 100 ms',
      met: recorded.wall - plain.wall <= Math.max(plain.wall * 0.02, 100),
    };
  }
}
