import fs from 'node:fs';
import path from 'node:path';

/** Makes a folder that ignores itself in git. One that already holds files is left as it is: they may be the user's. */
export function makeIgnoredFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  if (fs.readdirSync(folder).length === 0) fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
}
