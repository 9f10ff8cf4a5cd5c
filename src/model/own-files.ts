export const SETTINGS_FILE = 'leafproof.config.json';
export const BASELINE_FILE = 'leafproof.baseline.json';
export const EVIDENCE_FOLDER = 'leafproof-report';
/** The config that wraps the user's in a disposable copy, without its extension. */
export const COPY_CONFIG = 'leafproof-red.config';

/** leafproof's own files say how a run is judged, not what it does, so changing one outdates no run. */
export function isOwnFile(file: string): boolean {
  const names = file.split('/');
  return names.at(-1) === SETTINGS_FILE || names.at(-1) === BASELINE_FILE || names.includes(EVIDENCE_FOLDER);
}

/** The attachment in which a red run tells the reporter of a navigation. */
export const NAVIGATION_ATTACHMENT = 'leafproof-navigation';
