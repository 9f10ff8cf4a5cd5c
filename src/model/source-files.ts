// Tells source from the other files of a project.
import path from 'node:path';
import { toPosix } from './paths.js';

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|s?css|sass|less|py|rb|go|rs|java|kt|cs|php|exs?|swift|c|cpp|h|sh|sql|prisma|graphql|gql|proto|ejs|hbs|pug|njk|erb|mdx)$/i;
const CONFIG =
  /^(package\.json|index\.html|[jt]sconfig.*\.json|\.env(\..+)?|\.\w+rc(\.\w+)?|.*(config|settings)\.(json|ya?ml|toml))$/i;
/** Formats that a run writes as often as a person does. They are source only among the app's code. */
const DATA = /\.(json[c5]?|ya?ml|toml|html?)$/i;
const APP_FOLDER = /^(src|app|lib|config|public|pages|server)$/;
/** Where tools put what they generate. */
const SCRATCH_FOLDER =
  /^(\.(auth|next|nuxt|output|svelte-kit|astro|angular|vite|turbo|wrangler|features-gen|nyc_output|venv)|.*[._-]cache|cache|__pycache__|\.?te?mp|logs?|coverage|dist|build|out|downloads|screenshots|(.+-)?(reports?|results))$/i;

/**
 * Whether a new file is plausibly code or config, and not a log, a screenshot, storage state or a cache. `file` is
 * a relative path.
 */
export function isPlausibleSource(file: string): boolean {
  const folders = path.dirname(toPosix(file)).split('/');
  const name = path.basename(file);
  const app = folders.findIndex((folder) => APP_FOLDER.test(folder));
  // Below src, `reports` or `cache` is a part of the app.
  const isScratch = (folder: string, depth: number): boolean =>
    SCRATCH_FOLDER.test(folder) && (app < 0 || depth < app || /^[._]/.test(folder));
  if (folders.some(isScratch)) return false;
  return CODE.test(name) || CONFIG.test(name) || (app >= 0 && DATA.test(name));
}

const PROJECT_NOTES = /(^|\/)(readme|changelog|licen[cs]e)([._-][\w-]+)?\.(md|markdown|txt|rst|adoc)$/i;
const BARE_NOTES = /(^|\/)(README|CHANGELOG|LICEN[CS]E)(-[A-Z\d]+)?$/;
const TOOL_SETTINGS = /(^|\/)\.(github|gitlab|circleci|buildkite|vscode|idea|zed|cursor)\/|(^|\/)\.gitlab-ci\.yml$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;

/** Whether its name shows that the file has no part in a run. */
export function isInert(file: string): boolean {
  return [PROJECT_NOTES, BARE_NOTES, TOOL_SETTINGS, DECLARATIONS].some((pattern) => pattern.test(file));
}

const OPENING_COMMENTS = /^(\s*((\/\/|#|--).*|\/\*[\s\S]*?(\*\/|$)|<!--[\s\S]*?(-->|$)))+/;
/** The comment must speak of the file itself, not of something generated that the code handles. */
const GENERATED =
  /@generated\b|\bthis (file|code) (is|was|has been) (an? )?(auto\w*[ -]?)?generated\b|^\W*(code |file )?(auto\w*[ -]?)?generated( (file|code))?( (by|from|with|using)\b|\W*$|\W+do not)/im;

/** A lock file says so too, but it decides which packages run. */
export function saysGenerated(file: string, text = ''): boolean {
  return !file.endsWith('.lock') && GENERATED.test(OPENING_COMMENTS.exec(text.slice(0, 1_000))?.[0] ?? '');
}
