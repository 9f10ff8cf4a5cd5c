// Gives a copy a repository of its own, so that git answers there as in the original and can change nothing in it.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../host/files.js';
import { git, gitRecords, quotedForGit } from '../../host/git.js';

/** Other settings may name the user's work tree or hooks. */
const KEPT_SETTINGS =
  '^(core\\.(repositoryformatversion|filemode|symlinks|ignorecase|autocrlf|eol|precomposeunicode|sparsecheckout.*)' +
  '|extensions\\.objectformat|remote\\..*\\.(url|fetch)|branch\\..*\\.(remote|merge)|user\\.(name|email))$';

/**
 * A copied file keeps its size and time but not its inode, and git would read every one again. A remote can be named
 * but not reached: it may be the user's own repository.
 */
const OWN_SETTINGS = `[core]\ncheckStat = minimal\ntrustctime = false\n[gc]\nauto = 0\n[maintenance]\nauto = false
[protocol]\nallow = never\n[protocol "file"]\nallow = never\n`;

/** `record` is a key and a value, as `git config -z` gives them. */
function configEntry(record: string): string {
  const [, section, subsection, name, value] = /^([^.]+)\.(?:(.+)\.)?([^.\n]+)(?:\n([\s\S]*))?$/.exec(record) ?? [];
  return `[${section}${subsection ? ` ${quotedForGit(subsection)}` : ''}]\n${name} = ${quotedForGit(value ?? 'true')}\n`;
}

/** Git keeps a removed submodule in a folder of its own, whose settings still name the work tree that is gone. */
export function locationFlags(repository: string): string[] {
  return fs.existsSync(path.join(repository, '.git')) ? [] : ['--git-dir=.', '--work-tree=.'];
}

/** What a copy takes from a repository. */
export interface RepositoryState {
  /** The folder of git's that belongs to the work tree, and the one that all work trees share. */
  own: string;
  common: string;
  refs: string;
  head: string;
  settings: string[];
}

export async function readRepository(original: string): Promise<RepositoryState> {
  const here = locationFlags(original);
  const [folders, refs, branch, commit, settings] = await Promise.all([
    git(original, [...here, 'rev-parse', '--git-dir', '--git-common-dir']),
    git(original, [...here, 'for-each-ref', '--format=%(objectname) %(refname)']),
    git(original, [...here, 'symbolic-ref', '--quiet', 'HEAD'], { answers: [1] }),
    git(original, [...here, 'rev-parse', '--verify', '--quiet', 'HEAD'], { answers: [1] }),
    gitRecords(original, [...here, 'config', '--local', '-z', '--get-regexp', KEPT_SETTINGS], { answers: [1] }),
  ]);
  const [own = '', common = ''] = folders.split('\n').map((folder) => path.resolve(original, folder));
  return { own, common, refs, head: branch ? `ref: ${branch}` : commit, settings };
}

/** What outlasts a reset of the copy's repository. The index tells git which files it need not write again. */
const LASTING = new Set(['objects', 'index']);

/** Makes or resets it. The objects are read from the original. Its settings and refs are copied, but not its stash. */
export function writeRepository(copy: string, state: RepositoryState, index: 'copied' | 'own'): void {
  const { own, common, refs, head, settings } = state;
  const at = (name: string): string => path.join(copy, '.git', name);
  for (const name of namesIn(at(''))) if (!LASTING.has(name)) fs.rmSync(at(name), { recursive: true });
  for (const folder of ['objects/info', 'refs', 'info']) fs.mkdirSync(at(folder), { recursive: true });
  fs.writeFileSync(at('objects/info/alternates'), `${path.join(common, 'objects')}\n`);
  fs.writeFileSync(at('packed-refs'), refs && `${refs}\n`.replace(/^\w+ refs\/stash\n/m, ''));
  fs.writeFileSync(at('HEAD'), `${head}\n`);
  fs.writeFileSync(at('config'), settings.map(configEntry).join('') + OWN_SETTINGS);
  const take = (folder: string, names: string[]): void => {
    for (const name of names.filter((each) => fs.existsSync(path.join(folder, each))))
      fs.cpSync(path.join(folder, name), at(name), { dereference: true, preserveTimestamps: true });
  };
  take(common, ['shallow', 'info/exclude']);
  if (index === 'copied')
    take(own, ['index', ...fs.readdirSync(own).filter((name) => name.startsWith('sharedindex.'))]);
}
