import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../host/files.js';
import { git, gitRecords, NO_HOOKS } from '../../host/git.js';
import { createQueue } from '../../host/queue.js';
import { withTemporaryFolder } from '../../host/temporary.js';
import { linkNodeModules, placeMirror } from './node-modules.js';

/** Gives a checkout at `copy` the installed packages and the ignored `.env` files of the work tree at `original`. */
export async function furnishCheckout(original: string, copy: string): Promise<void> {
  const others = await gitRecords(original, ['ls-files', '-z', '--others', '--directory']);
  const modules = others.filter((file) => /(^|\/)node_modules\/?$/.test(file)).map((file) => file.replace(/\/$/, ''));
  await linkNodeModules({ original, copy }, modules);
  for (const file of others.filter((name) => /(^|\/)\.env[^/]*$/.test(name))) {
    const [from, to] = [path.join(original, file), path.join(copy, file)];
    if (fs.existsSync(path.dirname(to)) && !fs.existsSync(to)) fs.cpSync(from, to, { recursive: true });
  }
}

interface Clone {
  folder: string;
  /** The original is a partial clone, which downloads a file only when it reads it. */
  isPartial: boolean;
}

/** It borrows the objects, so that a config which asks git still loads. It cannot push back. */
async function cloneInto(parent: string, top: string): Promise<Clone> {
  const { copy } = await placeMirror(top, parent);
  const objects = path.resolve(top, await git(top, ['rev-parse', '--git-path', 'objects']));
  const flags = ['--quiet', '--shared', '--no-checkout', '--template=', '--config=remote.origin.pushurl=/dev/null'];
  await git(top, ['clone', ...flags, '--', top, copy]);
  // Of a shallow repository, git shares nothing and copies only the branches.
  fs.writeFileSync(path.join(copy, '.git/objects/info/alternates'), `${objects}\n`);
  return { folder: copy, isPartial: namesIn(path.join(objects, 'pack')).some((name) => name.endsWith('.promisor')) };
}

/** Gives `work` a folder that holds `commit`, and nothing that earlier work left. */
export type InCheckout = <T>(commit: string, work: (folder: string) => Promise<T>) => Promise<T>;

/**
 * One disposable checkout serves every commit in turn, so only the files that differ are written again.
 * The repository's work tree, index and refs are not touched.
 */
export function withCheckouts<T>(top: string, work: (inCheckout: InCheckout) => Promise<T>): Promise<T> {
  return withTemporaryFolder((parent) => {
    const inTurn = createQueue();
    let clone: Clone | undefined;
    return work((commit, use) =>
      inTurn(async () => {
        if (clone) await git(clone.folder, ['clean', '--quiet', '-ffdx']);
        clone ??= await cloneInto(parent, top);
        const { folder, isPartial } = clone;
        // Counting the changed lines makes the original download, in one request, the files that it lacks.
        if (isPartial) await git(top, ['diff-tree', '-r', '--shortstat', 'HEAD', commit, '--']);
        await git(folder, [...NO_HOOKS, 'checkout', '--quiet', '--force', '--detach', commit]);
        await furnishCheckout(top, folder);
        return use(folder);
      }),
    ).finally(() => inTurn(async () => {}));
  });
}

export function withCheckout<T>(top: string, commit: string, work: (folder: string) => Promise<T>): Promise<T> {
  return withCheckouts(top, (inCheckout) => inCheckout(commit, work));
}
