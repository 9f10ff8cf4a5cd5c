import type { Job } from '../model/evidence.js';
import { grepFilters } from '../model/lanes.js';
import type { Lane } from '../model/settings.js';
import { hashText } from '../scope/sources.js';
import type { NearbySettings } from './nearby-settings.js';

/** One digest for each of a lane's variables, with its value. */
export function envDigests({ env = {} }: Lane): string[] {
  return Object.entries(env).map((entry) => hashText(JSON.stringify(entry)));
}

export function definitionOf({ paths, grep, grepInvert }: Lane): string {
  return hashText(JSON.stringify([paths, grep, grepInvert]));
}

/** Only values that the settings spell out are digested, so no secret can be guessed from the evidence. */
export function jobOf({ lanes, configDir }: NearbySettings, lane: string | undefined): Job | undefined {
  if (lane === undefined && lanes.size === 0) return undefined;
  const held = [...lanes.values()].flatMap(({ env }) =>
    envDigests({
      env: Object.fromEntries(Object.entries(env ?? {}).filter(([name, value]) => process.env[name] === value)),
    }),
  );
  const own = lane === undefined ? undefined : lanes.get(lane);
  return { lane, definition: own && definitionOf(own), env: [...new Set(held)].sort(), configDir };
}

/** The filters that leave out none of the lane's tests: its greps, and the file filters that `run` made of its paths. */
export function ownFilters(lane: Lane | undefined, files: string[]): string[] {
  return lane ? [...grepFilters(lane), ...(process.env.LEAFPROOF_LANE_FILES ? files : [])] : [];
}
