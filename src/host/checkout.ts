import fs from 'node:fs';
import path from 'node:path';
import { linkNodeModules, placeMirror } from './copy/node-modules.js';
import { git, gitRecords, NO_HOOKS } from './git.js';
import { createQueue } from './queue.js';
import { withTemporaryFolder } from './temporary.js';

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

/** Gives `work` a folder that holds `commit`, and nothing that earlier work left. */
export type InCheckout = <T>(commit: string, work: (folder: string) => Promise<T>) => Promise<T>;

/**
 * One disposable checkout serves every commit in turn, so only the files that differ are written again.
 * The repository's work tree, index and refs are not touched.
 */
export function withCheckouts<T>(top: string, work: (inCheckout: InCheckout) => Promise<T>): Promise<T> {
  return withTemporaryFolder((parent) => {
    const inTurn = createQueue();
    let cloned: string | undefined;
    const clone = async (): Promise<string> => {
      const { copy } = await placeMirror(top, parent);
      // It borrows the objects, so that a config which asks git still loads. It cannot push back.
      const flags = ['--quiet', '--shared', '--no-checkout', '--template=', '--config=remote.origin.pushurl=/dev/null'];
      await git(top, ['clone', ...flags, '--', top, copy]);
      return copy;
    };
    return work((commit, use) =>
      inTurn(async () => {
        if (cloned) await git(cloned, ['clean', '--quiet', '-ffdx']);
        cloned ??= await clone();
        await git(cloned, [...NO_HOOKS, 'checkout', '--quiet', '--force', '--detach', commit]);
        await furnishCheckout(top, cloned);
        return use(cloned);
      }),
    ).finally(() => inTurn(async () => {}));
  });
}

export function withCheckout<T>(top: string, commit: string, work: (folder: string) => Promise<T>): Promise<T> {
  return withCheckouts(top, (inCheckout) => inCheckout(commit, work));
}
