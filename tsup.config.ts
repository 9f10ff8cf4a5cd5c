import { defineConfig } from 'tsup';

const library = { index: 'src/index.ts', reporter: 'src/reporter.ts', driver: 'src/driver.ts' };
/** Nobody imports these, so each needs one format: Node runs the programs, and Playwright requires a reporter. */
const programs = { cli: 'src/cli.ts', reaper: 'src/host/process/reaper.ts' };
const ownReporters = { 'listing-reporter': 'src/reporter/listing-reporter.ts' };

export default defineConfig({
  entry: library,
  format: ['esm', 'cjs'],
  target: 'node20',
  dts: true,
  esbuildOptions(options, { format }): void {
    options.entryPoints = { ...library, ...(format === 'esm' ? programs : ownReporters) };
  },
  shims: true,
  // Keeps each lazy import() in its own chunk, so the reporter and --help load neither Babel nor zod.
  splitting: true,
  clean: true,
});
