import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { build } from 'tsup';
import { describe, expect, test } from 'vitest';
import { withTemporaryFolder } from '../../src/host/temporary.js';
import { openProject } from '../../src/project/project.js';
import { watchSource } from '../../src/workspace/changes.js';
import { withWorkspace } from '../../src/workspace/workspace.js';
import { checkout, config, IMPORT, Project } from '../support/project.js';

/** Runs `work` on a copy; `at` gives the place in the copy of a path relative to the project. */
async function copied(project, work, { folder = '.', signal = undefined } = {}) {
  return withWorkspace(await openProject({ projectRoot: project.path(folder), signal }), async (workspace) => {
    await workspace.show();
    return work((file) => workspace.pathOf(project.path(file)), workspace);
  });
}

function write(file, text = 'new') {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

const link = (project, target, file) => {
  fs.mkdirSync(path.dirname(project.path(file)), { recursive: true });
  fs.symlinkSync(target, project.path(file));
};

describe('contents', () => {
  test('holds the whole repository with ignored and uncommitted files, but no old output or FIFO', async () => {
    const project = new Project({ '.gitignore': '.env\n', 'e2e/package.json': '{}', 'src/test-results/page.ts': '' });
    await project.commit();
    const leftOut = [
      'artifacts/.last-run.json',
      'e2e/test-results/a.png',
      'e2e/playwright-report/index.html',
      'e2e/leafproof-report/a.json',
    ];
    project.write(Object.fromEntries(['.env', 'new.ts', ...leftOut].map((file) => [file, 'x'])));
    execFileSync('mkfifo', [project.path('pipe')]);
    const kept = ['.env', 'new.ts', 'src/test-results/page.ts'];
    const work = (at) => {
      expect([...kept, ...leftOut, 'pipe'].filter((file) => fs.existsSync(at(file)))).toEqual(kept);
      expect(path.basename(at('.'))).toBe(path.basename(project.root));
      expect(fs.realpathSync(at('.'))).toBe(at('.'));
    };
    await copied(project, work, { folder: 'e2e' });
  });

  test.for([
    ['npm workspace', { 'package.json': '{ "workspaces": ["e2e"] }' }, true],
    ['pnpm workspace', { 'pnpm-workspace.yaml': 'packages: [e2e]' }, true],
    ['plain folder', {}, false],
    ['repository that ignores the project', { '.gitignore': 'e2e/\n' }, false],
  ])('in a %s', async ([, files, whole]) => {
    const project = new Project({ ...files, 'e2e/a.ts': '', 'other.ts': '' });
    if (files['.gitignore']) await project.commit();
    const seen = (at) => ['e2e/a.ts', 'other.ts', 'node_modules/playwright'].map((file) => fs.existsSync(at(file)));
    expect(await copied(project, seen, { folder: 'e2e' })).toEqual([true, whole, true]);
  });

  test.for([10, 1 << 20])('a file of %i bytes keeps its mode and time, and is not shared', async (size) => {
    const text = 'x'.repeat(size);
    const project = new Project({ file: text });
    fs.chmodSync(project.path('file'), 0o775);
    fs.utimesSync(project.path('file'), 1e9, 1e9);
    await copied(project, (at) => {
      expect(fs.statSync(at('file'))).toMatchObject({ mode: 0o100775, mtimeMs: 1e12, size, nlink: 1 });
      write(at('file'));
    });
    expect(project.read('file')).toBe(text);
  });

  test('links into the tree lead into the copy, and others keep their target', async () => {
    const [project, outside] = [new Project({ 'src/a.ts': '' }), new Project({ data: '' })];
    link(outside, project.root, 'alias');
    link(project, 'src/a.ts', 'relative');
    link(project, project.path('src/a.ts'), 'absolute');
    link(project, outside.path('alias/src/a.ts'), 'roundabout');
    link(project, project.path('src/later.ts'), 'dangling');
    link(project, path.relative(project.root, outside.path('data')), 'outside');
    link(project, outside.path('data'), '.env');
    link(project, '..', 'around');
    await copied(project, (at) => {
      for (const name of ['relative', 'absolute', 'roundabout']) expect(fs.realpathSync(at(name))).toBe(at('src/a.ts'));
      expect(fs.readlinkSync(at('dangling'))).toBe(at('src/later.ts'));
      expect(fs.realpathSync(at('outside'))).toBe(outside.path('data'));
      expect(fs.lstatSync(at('.env')).isFile()).toBe(true);
      expect(fs.existsSync(at('around'))).toBe(false);
    });
  });

  test.for(['.', 'linked'])('git answers as in the work tree %s, and changes nothing there', async (folder) => {
    const project = new Project({ '.gitignore': 'linked\n', 'a.ts': 'old' });
    await project.commit();
    await project.git('tag', '-am', 'first', 'v1');
    await project.git('remote', 'add', 'origin', project.root);
    await project.git('worktree', 'add', '-q', 'linked');
    project.write({ [`${folder}/a.ts`]: 'edited' });
    const sh = (cwd, script, env = process.env) => String(execFileSync('sh', ['-c', script], { cwd, env }));
    const questions =
      'git rev-parse HEAD; git branch --show-current; git describe --dirty; git status -s; git show-ref; git remote -v; git log';
    const before = sh(project.path(folder), questions);
    const inHook = { ...process.env, GIT_DIR: sh(project.path(folder), 'git rev-parse --absolute-git-dir').trim() };
    const work = (at, copy) => {
      const env = copy.envFrom(inHook);
      expect(sh(at(folder), questions, env)).toBe(before);
      const writes =
        'git -c user.name=a -c user.email=a@example.com commit -qam new && git tag -d v1 && git gc -q --prune=now';
      expect(sh(at(folder), `${writes} && ! git push origin HEAD:pushed 2>&1`, env)).toContain('not allowed');
    };
    await copied(project, work, { folder });
    expect(sh(project.path(folder), questions)).toBe(before);
  });

  test('a project past the limit is refused', async () => {
    const project = new Project({ 'sparse.bin': '' });
    fs.truncateSync(project.path('sparse.bin'), 11 * 2 ** 30);
    await expect(copied(project, () => {})).rejects.toThrow(/too large to copy.*10 GiB.*sparse\.bin/);
  });

  test.for(['git', 'no git'])('large ignored files and folders are left out and named, with %s', async (kind) => {
    const project = new Project({ '.gitignore': 'data/\ntarget/\n', 'data/big.bin': '', 'data/small.bin': 'x' });
    if (kind === 'git') await project.commit();
    fs.truncateSync(project.path('data/big.bin'), 11 * 2 ** 30);
    for (let index = 0; index < 60; index++) {
      project.write({ [`target/${index}`]: '' });
      fs.truncateSync(project.path(`target/${index}`), 200 * 2 ** 20);
    }
    await copied(project, (at, { notes }) => {
      expect(fs.readdirSync(at('data'))).toEqual(['small.bin']);
      expect(notes).toEqual([expect.stringContaining('data/big.bin, target.')]);
    });
  });
});

describe('node_modules', () => {
  test('Playwright runs in the copy, where an npm workspace package is the copied one', async () => {
    const project = new Project({
      'package.json': '{ "workspaces": ["packages/*"] }',
      'packages/cart/package.json': '{ "name": "@shop/cart", "main": "index.ts" }',
      'packages/cart/index.ts': 'export const total: number = 1;',
      'playwright.config.ts': config(),
      'tests/a.spec.ts': `${IMPORT}import { total } from '@shop/cart';\ntest('a', () => expect(total).toBe(2));`,
    });
    link(project, '../../packages/cart', 'node_modules/@shop/cart');
    await copied(project, async (at) => {
      write(at('packages/cart/index.ts'), 'export const total: number = 2;');
      const { stdout } = await project.node([at('node_modules/@playwright/test/cli.js'), 'test', '-c', at('.')]);
      expect(stdout).toContain('1 passed');
    });
  });

  test("pnpm's file: package is copied and keeps its dependencies; an installed one is not for editing", async () => {
    const local = 'node_modules/.pnpm/local@file+local/node_modules';
    const dep = 'node_modules/.pnpm/dep@1/node_modules/dep/index.js';
    const project = new Project({ [`${local}/local/index.js`]: '', [dep]: '', 'node_modules/plain/a.js': '' });
    link(project, '../../dep@1/node_modules/dep', `${local}/dep`);
    link(project, `../${local}/local`, 'node_modules/local');
    await copied(project, async (at, copy) => {
      const entry = createRequire(at('a.js')).resolve('local');
      expect(entry).toBe(at(`${local.replace('.pnpm', '.pnpm-linked')}/local/index.js`));
      expect(createRequire(entry).resolve('dep')).toBe(project.path(dep));
      await expect(copy.show({ overlay: new Map([['node_modules/plain/a.js', '']]) })).rejects.toThrow(
        /not in the copy/,
      );
    });
  });

  test("pnpm's commands run, but an install in the copy finds no way into the original's store", async () => {
    const project = new Project({
      'node_modules/.modules.yaml': '',
      'node_modules/.pnpm/tool@1/node_modules/tool/cli.js': 'console.log("ran")',
      'node_modules/.bin/tool': '#!/bin/sh\nexec node "$(dirname "$0")/../.pnpm/tool@1/node_modules/tool/cli.js"',
    });
    fs.chmodSync(project.path('node_modules/.bin/tool'), 0o755);
    await copied(project, (at) => {
      expect(String(execFileSync(at('node_modules/.bin/tool')))).toBe('ran\n');
      expect(['.pnpm', '.modules.yaml'].filter((name) => fs.existsSync(at(`node_modules/${name}`)))).toEqual([]);
    });
  });

  test('nested and linked folders, commands and stores resolve, and caches stay apart', async () => {
    const shared = new Project({ 'node_modules/dep/index.js': '' });
    const project = new Project({
      'node_modules/.pnpm/dep@1/node_modules/dep/index.js': '',
      'node_modules/.cache/entry': 'old',
      'node_modules/.vite/entry': 'old',
      'tool/cli.js': '',
    });
    link(project, '../../node_modules/.pnpm/dep@1/node_modules/dep', 'app/node_modules/dep');
    link(project, '../../tool', 'app/node_modules/tool');
    link(project, '../tool/cli.js', 'app/node_modules/.bin/tool');
    link(project, shared.path('node_modules'), 'site/node_modules');
    await copied(project, (at) => {
      const resolve = (from) => createRequire(at(from)).resolve('dep');
      expect(resolve('app/a.js')).toBe(project.path('node_modules/.pnpm/dep@1/node_modules/dep/index.js'));
      expect(resolve('site/a.js')).toBe(shared.path('node_modules/dep/index.js'));
      expect(fs.realpathSync(at('app/node_modules/.bin/tool'))).toBe(at('tool/cli.js'));
      for (const file of ['node_modules/.cache/entry', 'node_modules/.vite/entry', 'site/node_modules/.cache/entry'])
        write(at(file));
    });
    expect([project.read('node_modules/.cache/entry'), project.read('node_modules/.vite/entry')]).toEqual([
      'old',
      'old',
    ]);
    expect(fs.existsSync(shared.path('node_modules/.cache'))).toBe(false);
    expect(fs.existsSync(shared.path('node_modules/dep/index.js'))).toBe(true);
  });
});

describe('watch', () => {
  const changesOf = (project, run, prepare = (_at) => {}) =>
    copied(project, async (at, copy) => {
      prepare(at);
      const changes = await watchSource(copy.tree);
      run(at);
      return (await changes([at('artifacts')])).map((file) => path.relative(copy.top, file));
    });

  test.for(['git', 'no git'])('lists edited, added and removed source, with %s', async (kind) => {
    const names = 'edited.ts disguised.ts gone.txt same.ts own.ts own-undone.ts gen/a.js app/a.gen.ts artifacts/a.js';
    const project = new Project(Object.fromEntries(names.split(' ').map((name) => [name, 'old'])));
    project.write({ '.gitignore': '\uFEFFgen/\r\n', 'app/.gitignore': '*.gen.ts\n!kept.gen.ts\n' });
    fs.utimesSync(project.path('disguised.ts'), 1e9, 1e9);
    if (kind === 'git') await project.commit();
    const prepare = (at) => ['own.ts', 'own-undone.ts'].map((file) => write(at(file), 'own'));
    const run = (at) => {
      const written = 'edited.ts disguised.ts added.ts gen/a.js gen/b.js app/a.gen.ts app/kept.gen.ts artifacts/a.js';
      for (const file of written.split(' ')) write(at(file));
      fs.utimesSync(at('disguised.ts'), 1e9, 1e9);
      fs.rmSync(at('gone.txt'));
      write(at('same.ts'), 'old');
      write(at('own.ts'), 'own');
      write(at('own-undone.ts'), 'old');
    };
    expect(await changesOf(project, run, prepare)).toEqual(
      'added.ts app/kept.gen.ts disguised.ts edited.ts gone.txt own-undone.ts'.split(' '),
    );
  });

  test('a tracked file counts even if an ignore rule matches it', async () => {
    const project = new Project({ 'dist/a.js': 'old' });
    await project.commit();
    project.write({ '.gitignore': 'dist\n' });
    expect(await changesOf(project, (at) => write(at('dist/a.js')))).toEqual(['dist/a.js']);
  });

  test('of new files, only code and config count', async () => {
    const source = ['.env', 'src/flags.json', 'src/reports/total.ts', 'tests/helper.js', 'tsconfig.json'];
    const others = `playwright/.auth/user.json storageState.json server.log shot.png app.sqlite .eslintcache .next/a.js
      coverage/prettify.js results.xml leafproof-report/a.json node_modules/.cache/a.js src/__pycache__/a.pyc`;
    const run = (at) => [...source, ...others.split(/\s+/)].map((file) => write(at(file)));
    expect(await changesOf(new Project(), run)).toEqual(source);
  });
});

describe('removal', () => {
  test.for(['success', 'error', 'abort'])('after %s', async (ending) => {
    const controller = new AbortController();
    let root = '';
    const work = (at) => {
      root = at('.');
      fs.chmodSync(at('src'), 0o500);
      if (ending === 'error') throw new Error('error');
      if (ending === 'abort') controller.abort(new Error('abort'));
      controller.signal.throwIfAborted();
      return 'success';
    };
    const result = copied(new Project({ 'src/a.ts': '' }), work, { signal: controller.signal });
    expect(await result.catch((error) => error.message)).toBe(ending);
    expect(fs.existsSync(path.dirname(root))).toBe(false);
  });

  test('an abort stops the copying', async () => {
    const signal = AbortSignal.abort(new Error('stop'));
    await expect(copied(new Project(), () => {}, { signal })).rejects.toThrow('stop');
  });

  test("the next run sweeps a killed run's folder, and no other", async () => {
    const project = new Project();
    const entry = [path.join(checkout, 'src/host/temporary.ts')];
    await build({ entry, outDir: project.path('lib'), format: 'cjs', config: false, silent: true });
    const script = `require('./lib/temporary.cjs').withTemporaryFolder((folder) =>
      new Promise((done) => { console.log(folder); process.stdin.on('end', done).resume(); }))`;
    const child = spawn(process.execPath, ['-e', script], { cwd: project.root });
    const folder = String(await once(child.stdout, 'data')).trim();
    expect(path.dirname(folder)).toBe(fs.realpathSync(os.tmpdir()));
    await withTemporaryFolder(async () => {});
    expect(fs.existsSync(folder)).toBe(true);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await withTemporaryFolder(async () => {});
    expect([fs.existsSync(folder), fs.existsSync(project.root)]).toEqual([false, true]);
  });
});
