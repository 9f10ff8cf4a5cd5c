import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { withTemporaryFolder } from '../../src/host/temporary.js';
import { openProject } from '../../src/project/project.js';
import { withWorkspace } from '../../src/workspace/workspace.js';

const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
const git = (cwd, ...args) =>
  execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
const read = async (folder) => fs.readFileSync(path.join(folder, 'app.txt'), 'utf8');

/** Gives `work` a clone, made with `flags`, of a repository whose two commits hold "old" and "new". */
function cloned(flags, work) {
  return withTemporaryFolder((folder) => {
    const [origin, clone] = [path.join(folder, 'origin'), path.join(folder, 'clone')];
    git(folder, 'init', origin);
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    for (const text of ['old', 'new']) {
      fs.writeFileSync(path.join(origin, 'app.txt'), text);
      git(origin, 'add', '.');
      git(origin, 'commit', '-m', text);
    }
    git(folder, 'clone', ...flags, pathToFileURL(origin).href, clone);
    return work(clone);
  });
}

async function withCheckout(projectRoot, commit, work) {
  return withWorkspace(await openProject({ projectRoot }), async (workspace) => {
    await workspace.show({ commit });
    return work(workspace.top, workspace);
  });
}

test('a submodule holds the commit that each version names, even once the work tree has lost it', () =>
  cloned([], async (top) => {
    const vendor = path.join(top, 'vendor');
    git(top, '-c', 'protocol.file.allow=always', 'submodule', 'add', '../origin', 'vendor');
    const pin = (commit) => {
      git(top, 'update-index', '--cacheinfo', `160000,${commit},vendor`);
      git(top, 'commit', '-m', 'pin');
      return git(top, 'rev-parse', 'HEAD');
    };
    const [absent, older, newer] = ['1'.repeat(40), ...git(vendor, 'rev-parse', 'HEAD^', 'HEAD').split('\n')].map(pin);
    await withCheckout(top, older, async (folder, workspace) => {
      const inside = path.join(folder, 'vendor');
      expect(await read(inside)).toBe('old');
      await workspace.show({ commit: newer });
      expect([await read(inside), workspace.notes]).toEqual(['new', []]);
      await workspace.show({ commit: absent });
      expect([fs.readdirSync(inside), workspace.notes]).toEqual([[], [expect.stringContaining('vendor')]]);
      git(top, 'rm', '-f', 'vendor');
      await workspace.show({ commit: older });
      expect(await read(inside)).toBe('old');
    });
  }));

test('a shallow clone gives a commit that is on no branch', () =>
  cloned(['--depth=1'], async (top) => {
    const commit = git(top, 'commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'loose');
    expect(await withCheckout(top, commit, read)).toBe('new');
  }));

test('a partial clone gives a commit whose files it has not fetched yet', () =>
  cloned(['--filter=blob:none'], async (top) => {
    expect(await withCheckout(top, git(top, 'rev-parse', 'HEAD^'), read)).toBe('old');
  }));
