import { memoize } from '../../../model/collections.js';
import { isScript } from '../../../model/paths.js';
import { isPlaywrightSpecifier } from '../playwright/api.js';
import { requestsOf } from './imports.js';
import { packageFolderOf, type Source, type Sources } from './sources.js';

/** What a module does when it loads with none of its imports. */
export interface Trial extends Reach {
  /** It passed a limit, so it may do more. */
  isCutShort: boolean;
}

interface Reach {
  /** The module and every local one that it imports, however indirectly. */
  files: string[];
  /** Whether loading them registers tests or changes what another module can see. */
  hasEffects: boolean;
}

/**
 * Finds out, once for all specs, which local imports cannot be left until their values are needed.
 * Each module is tried alone, so the answer does not depend on which spec asks first.
 */
export class Survey {
  readonly reachOf = memoize((root) => this.gather(root));
  private readonly examined = memoize((file) => this.examine(file));

  constructor(
    private readonly sources: Sources,
    private readonly tryAlone: (source: Source) => Trial,
  ) {}

  private examine(file: string): Trial & { imports: string[]; namesPlaywright: boolean } {
    const source = this.sources.module(file);
    if ('problem' in source)
      return { files: [file], hasEffects: false, isCutShort: false, imports: [], namesPlaywright: false };
    const specifiers = requestsOf(source).map((request) => request.source.value);
    const imports = specifiers
      .map((specifier) => this.sources.options.resolver.resolve(specifier, file, 'import'))
      .filter((found): found is string => found !== undefined && isScript(found) && !packageFolderOf(found));
    return { ...this.tryAlone(source), imports, namesPlaywright: specifiers.some(isPlaywrightSpecifier) };
  }

  private gather(root: string): Reach {
    const reached = new Set([root]);
    const files = new Set<string>();
    for (const file of reached) {
      const module = this.examined(file);
      for (const read of module.files) files.add(read);
      for (const imported of module.imports) reached.add(imported);
    }
    const modules = [...reached].map(this.examined);
    const mayRegisterLater =
      modules.some(({ isCutShort }) => isCutShort) && modules.some(({ namesPlaywright }) => namesPlaywright);
    return { files: [...files], hasEffects: mayRegisterLater || modules.some(({ hasEffects }) => hasEffects) };
  }
}
