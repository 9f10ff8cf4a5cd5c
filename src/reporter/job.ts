import fs from 'node:fs';
import path from 'node:path';
import { repositoryRoot } from '../host/git.js';
import { inputBytes } from '../host/input-file.js';
import type { Job } from '../model/evidence.js';
import { parseJson } from '../model/json.js';
import { grepFilters } from '../model/lanes.js';
import { SETTINGS_FILE } from '../model/own-files.js';
import { ancestors, relativePath } from '../model/paths.js';
import type { Lane, Settings } from '../model/settings.js';
import { hashText } from '../scope/sources.js';

export interface NearbySettings {
  allowDynamic: boolean;
  lanes: Map<string, Lane>;
  /** The config's folder, from that of the settings. */
  configDir?: string;
  /** `file` is relative to the config's folder. */
  isGenerated: (file: string) => Promise<boolean>;
}

function readUnchecked(projectRoot: string): Settings {
  try {
    return (parseJson(inputBytes('settings', path.join(projectRoot, SETTINGS_FILE))) ?? {}) as Settings;
  } catch {
    return {};
  }
}

/** The settings that bear on recording. Checking them would cost every run zod's start-up, so `verify` does that. */
export function nearbySettings(configDir: string): NearbySettings {
  const top = repositoryRoot(configDir) ?? process.cwd();
  const hasSettings = (folder: string): boolean => fs.existsSync(path.join(folder, SETTINGS_FILE));
  const nearest = ancestors(configDir).find((folder) => folder === top || hasSettings(folder));
  const projectRoot = nearest && hasSettings(nearest) ? nearest : undefined;
  const { allowDynamic, generated, lanes } = projectRoot ? readUnchecked(projectRoot) : ({} as Settings);
  return {
    allowDynamic: allowDynamic === true,
    lanes: new Map(Object.entries(lanes ?? {}).filter(([, lane]) => lane)),
    configDir: projectRoot && relativePath(projectRoot, configDir),
    async isGenerated(file) {
      if (!projectRoot || !generated) return false;
      const { globMatcher } = await import('../model/globs.js');
      return globMatcher(generated)(relativePath(projectRoot, path.join(configDir, file)));
    },
  };
}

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
