import fs from 'node:fs';
import path from 'node:path';
import { withoutGitLocation } from '../../host/git.js';
import { holds } from '../../model/paths.js';
import { inCopy, type Mirror } from './paths.js';

/** These may name the tree, yet what lies there is the user's, not the project's. */
const NOT_THE_PROJECT = /^(HOME|TMPDIR|TE?MP|NODE|_|npm_node_execpath|npm_execpath)$/;

/** Variables such as INIT_CWD and GITHUB_WORKSPACE would lead a script back to the original's files. */
export function envInCopy(env: NodeJS.ProcessEnv, mirror: Mirror): NodeJS.ProcessEnv {
  const moved = (file: string): string =>
    path.isAbsolute(file) && holds(mirror.original, file) && fs.existsSync(inCopy(mirror, file))
      ? inCopy(mirror, file)
      : file;
  const entries = Object.entries(withoutGitLocation(env)).map(([name, value]) => [
    name,
    NOT_THE_PROJECT.test(name) ? value : value?.split(path.delimiter).map(moved).join(path.delimiter),
  ]);
  // The last saves the install that `pnpm run` would start on finding linked packages.
  return { ...Object.fromEntries(entries), pnpm_config_verify_deps_before_run: 'false' };
}
