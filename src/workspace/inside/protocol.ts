// What leafproof and its modules inside Playwright's processes agree on.
import fs from 'node:fs';

/** Names the file that holds the `RunOrders`. */
export const ORDERS_VARIABLE = 'LEAFPROOF_RUN_ORDERS';

/** A global that each spec calls once it has loaded. */
export const LOADED = '$leafproofLoaded';

/** A global of the red run: `describe.configure` without its mode. It is no longer than `configure`. */
export const CONFIGURE_WITHOUT_MODE = '$unserial';

/** In a red run, this property of a function is the function itself. */
export const ITSELF = '$itself';

/** A project's spec files, and the sources of its title patterns under a word that their matches hold. */
export interface ProjectSelection {
  files: string[];
  grep: [word: string, sources: string[]][];
}

/** Paths are absolute. */
export interface RunOrders {
  configDir: string;
  userConfig: string | null;
  /** The projects to run, in order, by their place in the config. One with no `chosen` is left as it is. */
  selection: { index: number; chosen?: ProjectSelection }[];
  isRed: boolean;
  dissolvesSerial: boolean;
  /** For a mutation run: where leafproof listens, and the names of the setup and teardown projects. */
  mutants?: { port: number; support: string[] };
  /** The folder of leafproof's built code, which Playwright need not compile. */
  dist: string;
  /** Exists once the specs begin to load, and gets a line for each that loaded. */
  loadLog: string;
  /** Gets what is printed before then. */
  startLog: string;
}

export function readOrders(): RunOrders {
  return JSON.parse(fs.readFileSync(process.env[ORDERS_VARIABLE] ?? '', 'utf8'));
}
