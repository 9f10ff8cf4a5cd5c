import type { Project } from './project.js';

const REPORTER = `const path = require('node:path');
module.exports = class {
  onError(error) { console.error(error.message, error.location); }
  onBegin(config, root) {
    const relative = (file) => path.relative(process.cwd(), file);
    const leaves = new Map();
    for (const project of root.suites)
      for (const suite of project.suites)
        for (const test of suite.allTests()) {
          const file = relative(path.resolve(config.rootDir, suite.title));
          const { line, column } = test.location;
          const real = require('node:fs').realpathSync(file);
          const declaredIn = test.location.file === real ? undefined : relative(test.location.file);
          const leaf = { file, titlePath: test.titlePath().slice(3), line, column, declaredIn, tags: test.tags };
          const key = JSON.stringify(leaf);
          leaves.set(key, { ...leaf, projects: [...new Set([...(leaves.get(key)?.projects ?? []), project.title])] });
        }
    require('node:fs').writeFileSync('listing.json', JSON.stringify([...leaves.values()]));
  }
};`;

/** What the real `playwright test --list` finds, in the shape of leafproof's leaves. */
export async function listWithPlaywright(project: Project) {
  project.write({ 'listing.cjs': REPORTER });
  const cache = { PWTEST_CACHE_DIR: project.path('node_modules/.cache/playwright') };
  const { code, stderr } = await project.playwright(['--list', '--reporter=./listing.cjs'], cache);
  if (code !== 0) throw new Error(`Playwright could not list the tests:\n${stderr}`);
  return JSON.parse(project.read('listing.json'));
}

/** Leaves as sorted lines, which give a readable diff. */
export const leafLines = (leaves) =>
  leaves
    .map(
      ({ file, titlePath, line, column, declaredIn = '', tags, projects }) =>
        `${file} ${declaredIn}:${line}:${column} ${JSON.stringify(titlePath)} [${tags}] ${projects.toSorted()}`,
    )
    .sort();
