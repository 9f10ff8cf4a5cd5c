import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../host/files.js';
import { ignoredAmong, repositoryRoot } from '../../host/git.js';
import { ignoreFileFinder } from '../../host/ignore-files.js';
import { groupBy } from '../../model/collections.js';

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|s?css|sass|less|py|rb|go|rs|java|kt|cs|php|exs?|swift|c|cpp|h|sh|sql|prisma|graphql|gql|proto|ejs|hbs|pug|njk|erb|mdx)$/i;
const CONFIG =
  /^(package\.json|[jt]sconfig.*\.json|\.env(\..+)?|\.\w+rc(\.\w+)?|.*(config|settings)\.(json|ya?ml|toml))$/i;
/** Formats that a run writes as often as a person does. They are source only among the app's code. */
const DATA = /\.(json[c5]?|ya?ml|toml|html?)$/i;
const APP_FOLDER = /^(src|app|lib|config|public|pages|server)$/;
/** Where tools put what they generate. */
const SCRATCH_FOLDER =
  /^(\.(auth|next|nuxt|output|svelte-kit|astro|angular|vite|turbo|wrangler|features-gen|nyc_output|venv)|.*[._-]cache|cache|__pycache__|\.?te?mp|logs?|coverage|dist|build|out|downloads|screenshots|(.+-)?(reports?|results))$/i;

/**
 * Whether a new file is plausibly code or config, and not a log, a screenshot, storage state or a cache. `file` is
 * relative to the copy's root.
 */
export function isPlausibleSource(file: string): boolean {
  const folders = path.dirname(file).split(path.sep);
  const name = path.basename(file);
  const app = folders.findIndex((folder) => APP_FOLDER.test(folder));
  // Below src, `reports` or `cache` is a part of the app.
  const isScratch = (folder: string, depth: number): boolean =>
    SCRATCH_FOLDER.test(folder) && (app < 0 || depth < app || /^[._]/.test(folder));
  if (folders.some(isScratch)) return false;
  return CODE.test(name) || CONFIG.test(name) || (app >= 0 && DATA.test(name));
}

/** Each file is put to the nearest repository, as git does not answer for a path inside a submodule. */
async function ignoredByGit(root: string, files: string[]): Promise<string[]> {
  const byRepository = groupBy(files, (file) => [repositoryRoot(path.dirname(path.join(root, file))) ?? root]);
  const answers = [...byRepository].map(async ([top, group]) => {
    const names = group.map((file) => path.relative(top, path.join(root, file)));
    return (await ignoredAmong(top, names)).map((name) => path.relative(root, path.join(top, name)));
  });
  return (await Promise.all(answers)).flat();
}

/** Those of `files`, which are paths from `root`, that its ignore rules cover. */
export async function ignoredIn(root: string, files: string[], underGit: boolean): Promise<Set<string>> {
  if (underGit) return new Set(await ignoredByGit(root, files));
  const find = ignoreFileFinder((file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined));
  return new Set(files.filter((file) => find(path.join(root, file), isFolder(path.join(root, file)), root)));
}
