import fs from 'node:fs';
import path from 'node:path';
import { configPath, type ListingOptions } from '../host/playwright.js';
import { withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError } from '../model/errors.js';
import type { ListedLeaf, Listing } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import type { Rules } from '../model/rules.js';
import { withoutStack } from '../reporter/error-text.js';
import { playwrightTest } from './launch.js';

async function listInto(
  folder: string,
  args: string[],
  options: ListingOptions,
  take: (listing: Listing) => void,
): Promise<void> {
  const file = path.join(folder, 'listing.json');
  const common = ['--list', '--pass-with-no-tests', '--reporter=null', '--shard=1/1'];
  const stderr: Buffer[] = [];
  let taken = false;
  const takeIfWritten = (): void => {
    if (taken || !fs.existsSync(file)) return;
    taken = true;
    take(JSON.parse(fs.readFileSync(file, 'utf8')));
  };
  const { code, stdout } = await playwrightTest([...common, ...args], {
    ...options,
    reporter: 'listing-reporter',
    env: { ...(options.env ?? process.env), LEAFPROOF_LISTING_FILE: file },
    onStderr(chunk) {
      stderr.push(chunk);
      takeIfWritten();
    },
  });
  takeIfWritten();
  if (taken) return;
  const cause =
    withoutStack(Buffer.concat(stderr).toString()) ||
    withoutStack(stdout.toString()) ||
    `Playwright exited with code ${code}.`;
  throw new LeafproofError(
    'config',
    `${relativePath(options.cwd, configPath(options.config))} does not load:\n${cause}`,
  );
}

/** Settles as soon as the listing is written: the work that follows need not wait for Playwright to exit. */
function list(args: string[], options: ListingOptions): Promise<Listing> {
  return new Promise((resolve, reject) => {
    withTemporaryFolder((folder) => listInto(folder, args, options, resolve)).catch(reject);
  });
}

/** Loads the config through Playwright, and no spec: the filter matches no file, and --no-deps covers setup projects. */
export async function loadRules(options: ListingOptions): Promise<Rules> {
  return (await list(['--project=*', '--no-deps', '(?!)'], options)).rules;
}

/** Loads every spec file, so it is only for allowDynamic. Undefined if one fails to load, as the list is then empty. */
export async function listLeaves(
  options: ListingOptions,
  { projects }: Rules,
  namedProjects: string[],
  args: string[] = [],
): Promise<ListedLeaf[] | undefined> {
  // A project with `default: false` is left out unless it is named: its specs may not even load here.
  const names = [...projects.filter((project) => project.default).map(({ name }) => name), ...namedProjects];
  const { leaves, errors } = await list([...names.map((name) => `--project=${name}`), ...args], options);
  return errors.length === 0 ? leaves : undefined;
}
