import path from 'node:path';
import { Minimatch } from 'minimatch';
import type { SourceTree } from '../source-tree.js';

interface IgnoreRule {
  folder: string;
  glob: Minimatch;
}

/** `entered` is an ignored folder below which a negated rule may yet include something. */
type Status = 'included' | 'ignored' | 'entered';

function readRules(tree: SourceTree, folder: string): IgnoreRule[] {
  return (tree.readText(path.join(folder, '.gitignore')) ?? '')
    .split('\n')
    .map((line) => new Minimatch(line.trim(), { matchBase: true, dot: true, flipNegate: true }))
    .filter((glob) => !glob.empty && !glob.comment)
    .map((glob) => ({ folder, glob }));
}

/** Playwright's reading of `.gitignore`, which is not quite git's. */
function statusOf(file: string, isFolder: boolean, rules: IgnoreRule[], inherited: Status): Status {
  let status = inherited;
  for (const { folder, glob } of rules) {
    if (glob.negate === (status === 'included')) continue;
    const relative = file.slice(path.join(folder, path.sep).length);
    const forms = [`/${relative}`, relative];
    if (forms.some((form) => glob.match(form) || (isFolder && glob.match(`${form}/`))))
      status = glob.negate ? 'included' : 'ignored';
    else if (isFolder && glob.negate && forms.some((form) => glob.match(form, true))) status = 'entered';
  }
  return status;
}

/** The files that Playwright sees in a `testDir`. It skips links and `node_modules`. */
export function walkTestDir(tree: SourceTree, testDir: string, respectGitIgnore: boolean): string[] {
  function visit(folder: string, outerRules: IgnoreRule[], inherited: Status): string[] {
    const entries = tree.list(folder);
    const hasRules = respectGitIgnore && entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file');
    const rules = hasRules ? [...outerRules, ...readRules(tree, folder)] : outerRules;
    return entries.flatMap(({ name, kind }) => {
      if (kind === 'link' || name === 'node_modules') return [];
      const file = path.join(folder, name);
      const status = statusOf(file, kind === 'directory', rules, inherited);
      if (kind === 'directory') return status === 'ignored' ? [] : visit(file, rules, status);
      return status === 'included' ? [file] : [];
    });
  }
  return visit(testDir, [], 'included');
}
