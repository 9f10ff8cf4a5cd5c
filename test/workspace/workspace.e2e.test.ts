import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { build } from '../../src/workspace/build.js';
import { withWorkspace } from '../../src/workspace/workspace.js';
import { config, IMPORT, Project } from '../support/project.js';

const BYTES = Buffer.from([0xff, 0, 0xfe]);
const UNUSED_PORT = await new Promise<number>((resolve) => {
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    const { port } = server.address() as net.AddressInfo;
    server.close(() => resolve(port));
  });
});
const GIT = 'git -c user.name=test -c user.email=test@example.com';
const sh = (cwd, script) => String(execFileSync('sh', ['-c', script], { cwd, stdio: 'pipe' })).trim();

async function inWorkspace(project, work) {
  return withWorkspace(await openProject({ projectRoot: project.root }), work);
}

describe.for(['the work tree', 'a commit'])('showing %s', (kind) => {
  async function prepared(files = {}) {
    const base = {
      '.gitignore': '.env\nnode_modules\ndist\n',
      'a.ts': 'a',
      'b.ts': 'b',
      'src/c.ts': 'c',
      'run.sh': '',
    };
    const project = new Project({ ...base, '.env': 'A=1', ...files });
    fs.symlinkSync(project.path('a.ts'), project.path('absolute'));
    await project.commit();
    return { project, commit: kind === 'a commit' ? sh(project.root, 'git rev-parse HEAD') : undefined };
  }

  test('again drops what work left, and writes no other file', async () => {
    const { project, commit } = await prepared();
    sh(project.root, `echo mine > b.ts && ${GIT} stash`);
    const state = 'git stash list; git show-ref; cat a.ts .env';
    const before = sh(project.root, state);
    await inWorkspace(project, async (workspace) => {
      const { top } = workspace;
      const overlay = new Map<string, string | null>([
        ['a.ts', 'A'],
        ['src/c.ts', null],
        ['new/d.ts', 'd'],
      ]);
      await workspace.show({ commit, overlay });
      expect(sh(top, 'git stash list; cat a.ts new/d.ts; ls src')).toBe('Ad');
      const untouched = fs.statSync(path.join(top, 'b.ts')).ctimeMs;
      sh(top, `echo x > absolute; echo x > .env; echo x > junk; git tag left; chmod 500 new; mkdir dist; rm run.sh`);
      await workspace.show({ commit });
      expect(sh(top, 'cat a.ts src/c.ts .env run.sh; git tag')).toBe('acA=1');
      expect(['junk', 'new', 'dist'].filter((file) => fs.existsSync(path.join(top, file)))).toEqual([]);
      expect(fs.statSync(path.join(top, 'b.ts')).ctimeMs).toBe(untouched);

      project.write({ 'b.ts': 'edited' });
      await workspace.show();
      expect(sh(top, 'cat b.ts')).toBe('edited');
      await workspace.show({ commit: sh(project.root, 'git rev-parse HEAD') });
      expect(sh(top, 'cat b.ts')).toBe('b');
    });
    expect(sh(project.root, state)).toBe(before);
  });

  test('changes are bytes, whatever git was told, and writes to packages are found', async () => {
    const { project, commit } = await prepared({ 'node_modules/dep/index.js': '', 'node_modules/dep/kept.js': '' });
    await inWorkspace(project, async (workspace) => {
      await workspace.show({ commit });
      expect(await workspace.changes({ installed: true })).toMatchObject({ edits: new Map(), installed: [] });
      fs.writeFileSync(path.join(workspace.top, 'shot.png'), BYTES);
      sh(
        workspace.top,
        `printf A > a.ts; printf b > b.ts; rm src/c.ts; chmod +x run.sh; ln -s b.ts link; ${GIT} commit -am x`,
      );
      sh(
        workspace.top,
        'mkdir dist node_modules/.cache; touch dist/x dist/y node_modules/.cache/z; echo x > node_modules/dep/index.js',
      );
      expect(await workspace.changes({ installed: true })).toEqual({
        edits: new Map([
          ['a.ts', Buffer.from('A')],
          ['run.sh', Buffer.of()],
          ['shot.png', BYTES],
          ['src/c.ts', null],
        ]),
        incidental: ['shot.png'],
        others: ['dist/x', 'dist/y'],
        links: ['link'],
        installed: ['node_modules/dep/index.js'],
      });
    });
  });

  test('the build runs once for each version of the product code', async () => {
    const log = new Project({ builds: '' });
    const command = `mkdir dist && cp a.ts dist/ && cat a.ts >> ${log.path('builds')}`;
    const { project, commit } = await prepared({ 'leafproof.config.json': JSON.stringify({ build: command }) });
    await inWorkspace(project, async (workspace) => {
      for (const [product, spec] of ['a1', 'a2', 'b2', 'a3']) {
        await workspace.show({
          commit,
          overlay: new Map([
            ['a.ts', product],
            ['a.spec.ts', spec],
          ]),
        });
        expect(await build(workspace, (file) => file === 'a.spec.ts')).toBeUndefined();
        expect(sh(workspace.top, 'cat dist/a.ts')).toBe(product);
      }
    });
    expect(log.read('builds')).toBe('ab');
  });

  test('reused build output keeps a new test in a folder that the build made', async () => {
    const { project, commit } = await prepared({
      'leafproof.config.json': '{ "build": "mkdir e2e && touch e2e/api.ts" }',
    });
    await inWorkspace(project, async (workspace) => {
      for (const overlay of [new Map(), new Map([['e2e/a.spec.ts', '']])]) {
        await workspace.show({ commit, overlay });
        expect(await build(workspace, (file) => file.endsWith('.spec.ts'))).toBeUndefined();
      }
      expect(sh(workspace.top, 'echo e2e/*')).toBe('e2e/a.spec.ts e2e/api.ts');
    });
  });
});

describe.concurrent('red', () => {
  const spec = `${IMPORT}import { total } from '../made.js';\ntest.skip('a', () => { expect(total).toBe(2); });`;
  const secret = 'sk-0f9a8b7c6d5e4f3a2b1c';
  const failing = 'echo to stdout; echo to stderr >&2; cat .env; exit 3';
  const projectWith = (command, fields, finished) =>
    new Project(
      {
        '.env': `API_KEY=${secret}\n`,
        'leafproof.config.json': JSON.stringify({ build: command }),
        'playwright.config.ts': config(fields),
        'tests/a.spec.ts': spec,
      },
      finished,
    );

  test('runs on what the build wrote, which is no change to the source', async ({ onTestFinished }) => {
    const project = projectWith('echo "exports.total = 1" > made.js', '', onTestFinished);
    expect(await project.json(['red'])).toMatchObject({ outcome: 'red-verified', findings: [] });
    expect(fs.existsSync(project.path('made.js'))).toBe(false);
  });

  test.for([
    ['build', failing, ''],
    ['server', undefined, `webServer: { command: '${failing}' , port: ${UNUSED_PORT} }`],
  ])('shows the output of a %s that fails, without secrets', async ([, command, fields], { onTestFinished }) => {
    const verdict = await projectWith(command, fields, onTestFinished).json(['red']);
    expect(verdict.findings.map(({ kind }) => kind)).toEqual(['run-error', 'not-run']);
    const text = JSON.stringify(verdict.findings[0]);
    for (const part of ['to stdout', 'to stderr', '[API_KEY]']) expect(text).toContain(part);
    expect(text).not.toContain(secret);
  });
});
