import { defineConfig, type Options } from 'tsup';

const library = { index: 'src/index.ts', reporter: 'src/reporter.ts', driver: 'src/driver.ts' };
/** Nobody imports these, so each needs one format: Node runs the programs, and Playwright requires a reporter. */
const programs = { cli: 'src/cli.ts', reaper: 'src/host/process/reaper.ts' };
const ownReporters = { 'listing-reporter': 'src/reporter/listing-reporter.ts' };

/** These run inside Playwright's processes. The config wrappers are copied elsewhere, so each must be whole. */
function inside(format: 'esm' | 'cjs', names: string[]): Options {
  const entry = names.map((name) => `src/workspace/inside/${name}.ts`);
  const outExtension = (): { js: string } => ({ js: format === 'esm' ? '.mjs' : '.cjs' });
  return { entry, format, outExtension, outDir: 'dist/inside', target: 'node20', splitting: false };
}

const main: Options = {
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
  clean: ['!inside/**'],
};

export default defineConfig([
  main,
  inside('esm', ['esm-config']),
  inside('cjs', ['cjs-config', 'begin-loading', 'output-reporter', 'launcher', 'mutant-preload', 'mutant-reporter']),
]);
