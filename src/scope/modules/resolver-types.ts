/** How a module is asked for, which decides a package's conditional exports. */
export type Via = 'import' | 'require';

/** Finds modules as Playwright's loader does. Paths are absolute and real. */
export interface Resolver {
  /** The file that `specifier` names in `importer`. Undefined for Node's built-ins and for what cannot be found. */
  resolve(specifier: string, importer: string, via: Via): string | undefined;
  /** Whether Playwright loads the file as an ES module, rather than compiling it to CommonJS. */
  isEsm(file: string): boolean;
}

export interface LocalImport {
  file: string;
  /** The tsconfig or jsconfig whose `paths` or `baseUrl` led to the file. */
  mappedBy?: string;
}

export interface ProjectResolver extends Resolver {
  /** Like `resolve`, but only the project's own files. It is quicker, as it never looks into an installed package. */
  resolveLocal(specifier: string, importer: string, via: Via): LocalImport | undefined;
}
