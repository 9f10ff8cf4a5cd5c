import { defineConfig } from 'tsup';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli.ts',
    reporter: 'src/reporter.ts',
    driver: 'src/driver.ts',
    reaper: 'src/host/reaper.ts',
    'listing-reporter': 'src/reporter/listing-reporter.ts',
  },
  format: ['esm', 'cjs'],
  target: 'node20',
  dts: { entry: { index: 'src/index.ts', reporter: 'src/reporter.ts', driver: 'src/driver.ts' } },
  shims: true,
  // Keeps each lazy import() in its own chunk, so the reporter and --help load neither Babel nor zod.
  splitting: true,
  clean: true,
});
