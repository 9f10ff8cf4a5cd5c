import { LeafproofError } from './errors.js';
import { SETTINGS_FILE } from './own-files.js';
import type { Lane, Settings } from './settings.js';

/** Environment variables as the source is read with them. `undefined` is a variable known to be unset. */
export type Constants = Record<string, string | undefined>;

/** What a check is limited to, besides paths. */
export interface Narrowing {
  lane?: string;
  /** Names, as given to --project. */
  projects?: string[];
}

export function laneNamed({ lanes = {} }: Settings, name: string): Lane {
  const lane = Object.hasOwn(lanes, name) ? lanes[name] : undefined;
  if (lane) return lane;
  const names = Object.keys(lanes).map((each) => `"${each}"`);
  const known = names.length > 0 ? `There are: ${names.join(', ')}.` : `${SETTINGS_FILE} declares none.`;
  throw new LeafproofError('usage', `No lane is named "${name}". ${known}`);
}

/** A variable that only other lanes set is unset in this one, so what it gates is not left in doubt here. */
export function constantsOf({ lanes = {} }: Settings, lane: Lane): Constants {
  const names = Object.values(lanes).flatMap(({ env = {} }) => Object.keys(env));
  return Object.fromEntries(names.sort().map((name) => [name, lane.env?.[name]]));
}

/** The lane's greps as Playwright's options. */
export function grepFilters({ grep, grepInvert }: Lane): string[] {
  return [grep ? `--grep=${grep}` : [], grepInvert ? `--grep-invert=${grepInvert}` : []].flat();
}
