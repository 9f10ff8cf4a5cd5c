import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { chore, setUp } from './set-up.js';

const SECRET = 'shop_dummy_0123456789';
const ENV = `SHOP_SECRET=${SECRET}\nBASE_URL=http://localhost:3000\nDEMO_PASSWORD=demo_4815162342\n`;
const FILES = { '.gitignore': '.env\n', '.env': ENV, 'demo.md': 'Log in with demo_4815162342.\n' };
const UNREVIEWED = { type: 'request_maintenance' };

const textBelow = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

describe.concurrent('an agent of dispatch', () => {
  it("reaches neither the user's stash, refs nor .env, and its own commits do not count", async ({
    onTestFinished,
  }) => {
    const shell =
      'git stash clear; git branch -D mine; git tag theirs; echo X=1 >> .env; git add notes; git -c user.name=a -c user.email=a@example.com commit -qm own';
    const { project, dispatch, subjects } = await setUp(onTestFinished, [chore('a')], { a: { shell } }, {}, FILES);
    project.write({ 'demo.md': 'my work' });
    await project.git('stash', '-q');
    await project.git('branch', 'mine');
    const refs = () => project.git('for-each-ref', 'refs/stash', 'refs/heads/mine', 'refs/tags');
    const before = await refs();
    expect(await dispatch()).toMatchObject({ status: 'drained' });
    expect([await refs(), project.read('.env'), await subjects()]).toEqual([before, ENV, ['Chore a']]);
    expect(await project.git('diff', '--name-only', 'main', 'bc/w')).toBe('notes/a.md');
  });

  it('has bytes, modes, links and removals committed as they are', async ({ onTestFinished }) => {
    const shell = String.raw`printf '\377\000\r\n' > '[a].bin'; chmod +x run.sh; ln -s run.sh start; rm demo.md`;
    const script = {
      a: { write: { 'README.md': 'x' }, shell, files: ['README.md', '[a].bin', 'run.sh', 'start', 'demo.md'] },
    };
    const { project, dispatch } = await setUp(onTestFinished, [chore('a')], script, {}, { ...FILES, 'run.sh': '' });
    expect(await dispatch()).toMatchObject({ failures: [] });
    expect((await project.git('diff', '--summary', 'main', 'bc/w')).split(/\n */)).toEqual([
      'create mode 100644 README.md',
      'create mode 100644 [a].bin',
      'delete mode 100644 demo.md',
      'mode change 100644 => 100755 run.sh',
      'create mode 120000 start',
    ]);
    expect(await project.git('cat-file', '-s', 'bc/w:[a].bin')).toBe('4');
  });

  it('fails for an edit to an installed package, or a listed file that git ignores', async ({ onTestFinished }) => {
    const script = { a: { shell: 'echo 2 > node_modules/dep/index.js' } };
    const installed = await setUp(onTestFinished, [chore('a')], script, {}, { 'node_modules/dep/index.js': '1' });
    const failed = (file: string) => ({ code: 3, failures: [{ message: expect.stringContaining(file) }] });
    expect(await installed.dispatch()).toMatchObject(failed('node_modules/dep/index.js'));
    const ignored = await setUp(onTestFinished, [chore('a')], { a: { write: { '.env': 'A=1' } } }, {}, FILES);
    expect(await ignored.dispatch()).toMatchObject(failed('.env'));
  });

  it('gets no secret into a commit, a log or the result, and may use a value that is none', async ({
    onTestFinished,
  }) => {
    const commit = 'git add -A; git -c user.name=a -c user.email=a@example.com commit -qm own';
    const script = {
      pasted: { write: { 'key.ts': `export const key = '${SECRET}';` }, shell: 'cat .env' },
      hidden: { write: { 'other.ts': `export const key = '${SECRET}';` }, shell: commit },
      named: { write: { [`${SECRET}.md`]: 'x' } },
      honest: { write: { 'a.md': 'http://localhost:3000 demo_4815162342' }, newBehaviors: [`accepts ${SECRET}`] },
    };
    const issues = Object.keys(script).map((id) => chore(id));
    const { project, dispatch, subjects } = await setUp(onTestFinished, issues, script, UNREVIEWED, FILES);
    const result = await dispatch('--integrate');
    const message = expect.stringContaining('the value of SHOP_SECRET');
    expect(result.failures).toMatchObject(['pasted', 'hidden', 'named'].map((issue) => ({ issue, message })));
    expect(await subjects()).toEqual(['Chore honest']);
    const logs = textBelow(project.path('.git/leafproof'));
    expect(logs).toContain('SHOP_SECRET=[SHOP_SECRET]');
    const history = await project.git('log', '-p', '--all');
    expect([JSON.stringify(result), logs, history, project.read('leafproof.plan.yaml')].join()).not.toContain(SECRET);
  });

  it('may be an object of the caller', async ({ onTestFinished }) => {
    const caller = `import fs from 'node:fs';
      import { dispatch } from 'leafproof/driver';
      const run = async ({ cwd, manifestPath }) => {
        fs.writeFileSync(cwd + '/mine.md', 'x');
        fs.writeFileSync(manifestPath, JSON.stringify({ files: ['mine.md'], summary: 'done' }));
      };
      console.log((await dispatch({ workId: 'w', agent: { name: 'mine', run } })).status);`;
    const { project } = await setUp(onTestFinished, [chore('a')], {}, {}, { 'caller.mjs': caller });
    expect(await project.node(['caller.mjs'])).toMatchObject({ code: 0, stdout: 'drained\n' });
    expect(await project.git('show', 'bc/w:mine.md')).toBe('x');
  });
});

describe.concurrent('dispatch', () => {
  it('refuses a title that holds a secret', async ({ onTestFinished }) => {
    const { project, dispatch, subjects } = await setUp(onTestFinished, [chore('a')], {}, UNREVIEWED, FILES);
    project.write({
      'leafproof.plan.yaml': project
        .read('leafproof.plan.yaml')
        .replace('Chore a', `- Use ${SECRET}`)
        .replace(/title: (- .*)/, 'title: "$1"'),
    });
    expect((await dispatch()).failures).toMatchObject([{ message: expect.stringContaining('SHOP_SECRET') }]);
    expect(await subjects()).toEqual([]);
  });

  it('pushes no secret that was committed by hand, even if a later commit removes it', async ({ onTestFinished }) => {
    const { project, outside, dispatch } = await setUp(onTestFinished, [chore('a')], {}, UNREVIEWED, FILES);
    await project.git('switch', '-qc', 'bc/w');
    for (const text of [SECRET, 'gone']) {
      project.write({ 'key.txt': text });
      await project.commit();
    }
    await project.git('switch', '-q', 'main');
    expect((await dispatch('--integrate')).failures).toMatchObject([
      { cause: 'integration', message: expect.stringContaining('SHOP_SECRET') },
    ]);
    expect(await project.git('-C', outside.path('origin.git'), 'rev-list', '--count', 'main')).toBe('1');
  });
});
