import fs from 'node:fs';
import { relativePath } from '../model/paths.js';

/** Gives paths from the config's folder. Where that is reached through a link, Playwright mixes both spellings. */
export function pathsFrom(configDir: string): (file: string) => string {
  const real = fs.realpathSync(configDir);
  const climbs = (file: string): number => file.split('../').length;
  return (file) => {
    const asGiven = relativePath(configDir, file);
    const fromReal = real === configDir ? asGiven : relativePath(real, file);
    return climbs(fromReal) < climbs(asGiven) ? fromReal : asGiven;
  };
}
