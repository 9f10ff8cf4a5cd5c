import fs from 'node:fs';
import path from 'node:path';
import { holds, inCopy, type Mirror } from './paths.js';

/** These may name the tree, yet what lies there is the user's, not the project's. */
const NOT_THE_PROJECT = /^(HOME|TMPDIR|TE?MP|NODE|_|npm_node_execpath|npm_execpath)$/;
/** Git sets these for a hook. They would lead a command in the copy to the user's repository. */
const GIT_LOCATION = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/** Variables such as INIT_CWD and GITHUB_WORKSPACE would lead a script back to the original's files. */
export function envInCopy(env: NodeJS.ProcessEnv, mirror: Mirror): NodeJS.ProcessEnv {
  const moved = (file: string): string =>
    path.isAbsolute(file) && holds(mirror.original, file) && fs.existsSync(inCopy(mirror, file))
      ? inCopy(mirror, file)
      : file;
  const entries = Object.entries(env)
    .filter(([name]) => !GIT_LOCATION.test(name))
    .map(([name, value]) => [
      name,
      NOT_THE_PROJECT.test(name) ? value : value?.split(path.delimiter).map(moved).join(path.delimiter),
    ]);
  // The last saves the install that `pnpm run` would start on finding linked packages.
  return { ...Object.fromEntries(entries), pnpm_config_verify_deps_before_run: 'false' };
}
