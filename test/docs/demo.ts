import path from 'node:path';
import { expect } from 'vitest';
import { checkout, Project } from '../support/project.js';

/** The kinds of error under each heading. The demo itself compares exit codes and quoted lines with the tutorial's. */
export async function errorsOfDemo(...args: string[]) {
  const { code, stdout, stderr } = await new Project().node([path.join(checkout, 'scripts/demo.mjs'), ...args]);
  expect(code, stdout + stderr).toBe(0);
  const [, ...parts] = stdout.split(/^## /m);
  return parts.map((part) => part.match(/(?<=^error )[\w-]+/gm));
}
