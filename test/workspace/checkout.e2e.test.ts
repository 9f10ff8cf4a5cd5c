import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { withTemporaryFolder } from '../../src/host/temporary.js';
import { withCheckout, withCheckouts } from '../../src/workspace/tree/checkout.js';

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

test('a commit gets nothing that the work on an earlier one left', () =>
  cloned([], (top) =>
    withCheckouts(top, async (inCheckout) => {
      const head = git(top, 'rev-parse', 'HEAD');
      await inCheckout(head, async (folder) => {
        for (const file of ['app.txt', 'staged.txt', 'untracked.txt']) fs.writeFileSync(path.join(folder, file), 'odd');
        git(folder, 'add', 'staged.txt');
      });
      await inCheckout(head, async (folder) => {
        expect([fs.readdirSync(folder).sort(), await read(folder)]).toEqual([['.git', 'app.txt'], 'new']);
      });
    }),
  ));

test('a shallow clone gives a commit that is on no branch', () =>
  cloned(['--depth=1'], async (top) => {
    const commit = git(top, 'commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'loose');
    expect(await withCheckout(top, commit, read)).toBe('new');
  }));

test('a partial clone gives a commit whose files it has not fetched yet', () =>
  cloned(['--filter=blob:none'], async (top) => {
    expect(await withCheckout(top, git(top, 'rev-parse', 'HEAD^'), read)).toBe('old');
  }));
