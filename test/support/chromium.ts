import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';

/** The Chromium that CHROMIUM_PATH names, or the one on PATH, unable to reach any host. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM_PATH || onPath.find((file) => fs.existsSync(file));
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND'] });
}
