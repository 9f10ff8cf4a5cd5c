import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

const titles = ({ leaves }) => leaves.map(({ titlePath }) => titlePath[0]);

describe.concurrent('a warm scope, which reads while the config loads', () => {
  test('lists what the config writes as it loads, under the rules that it has now', async ({ onTestFinished }) => {
    const writesSpec = `import fs from 'node:fs';
const { FOLDER, NAME } = process.env;
fs.writeFileSync(__dirname + '/tests/made.spec.ts', ${JSON.stringify(IMPORT)} + "test('" + NAME + "', () => {});");
export default { testDir: FOLDER };`;
    const files = { 'tests/.keep': '', 'other/a.spec.ts': `${IMPORT}test('other', () => {});` };
    const project = new Project({ ...files, 'playwright.config.ts': writesSpec }, onTestFinished);
    const scope = async (FOLDER, NAME) => titles(await project.json(['scope'], { FOLDER, NAME }));
    expect(await scope('tests', 'one')).toEqual(['one']);
    expect(await scope('tests', 'two')).toEqual(['two']);
    expect(await scope('other', 'two')).toEqual(['other']);
  });

  test('keeps its readings through a diff with a base that lacks an imported file', async ({ onTestFinished }) => {
    const spec = (title) => `${IMPORT}test(${title}, () => { expect(1).toBe(1); });`;
    const project = new Project({ 'playwright.config.ts': config(), 'tests/a.spec.ts': spec("'a'") }, onTestFinished);
    await project.commit();
    project.write({
      'tests/a.spec.ts': `${spec("'a'")}\nimport { name } from './name';\ntest(name, () => { expect(Math.random()).toBeLessThan(1); });`,
      'tests/name.ts': "export const name = 'b';",
    });
    await project.json(['scope']);
    const folder = 'node_modules/.cache/leafproof';
    const stored = () => fs.readdirSync(project.path(folder)).map((name) => project.read(`${folder}/${name}`));
    const before = stored();
    expect((await project.json(['diff', '--since', 'HEAD'])).outcome).toBe('pass');
    expect(stored()).toEqual(before);
    project.write({ 'tests/a.spec.ts': IMPORT });
    expect((await project.json(['diff', '--since', 'HEAD'])).findings).toMatchObject([{ kind: 'removed' }]);
  });
});
