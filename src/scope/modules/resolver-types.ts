/** Finds modules as Playwright's loader does. Paths are absolute and real. */
export interface Resolver {
  /** The file that `specifier` names in `importer`. Undefined for Node's built-ins and for what cannot be found. */
  resolve(specifier: string, importer: string, via: 'import' | 'require'): string | undefined;
  /** Whether Playwright loads the file as an ES module, rather than compiling it to CommonJS. */
  isEsm(file: string): boolean;
}
