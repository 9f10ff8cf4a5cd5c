import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';

/** The Chromium that CHROMIUM_PATH names, or the one on PATH, unable to reach any other host. */
export function chromiumOptions() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM_PATH || onPath.find((file) => fs.existsSync(file));
  return { executablePath, args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] };
}

export const launchChromium = () => chromium.launch(chromiumOptions());
