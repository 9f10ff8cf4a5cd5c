import { memoize } from '../../memo.js';
import { requestsOf } from './imports.js';
import { isScript, packageFolderOf, type Source, type Sources } from './sources.js';

export interface Reach {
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
    private readonly tryAlone: (source: Source) => Reach,
  ) {}

  private examine(file: string): Reach & { imports: string[] } {
    const source = this.sources.module(file);
    if ('problem' in source) return { files: [file], hasEffects: false, imports: [] };
    const imports = requestsOf(source)
      .map((request) => this.sources.resolve(request.source.value, file, 'import'))
      .filter((found): found is string => found !== undefined && isScript(found) && !packageFolderOf(found));
    return { ...this.tryAlone(source), imports };
  }

  private gather(root: string): Reach {
    const reached = new Set([root]);
    const files = new Set<string>();
    let hasEffects = false;
    for (const file of reached) {
      const module = this.examined(file);
      hasEffects ||= module.hasEffects;
      for (const read of module.files) files.add(read);
      for (const imported of module.imports) reached.add(imported);
    }
    return { files: [...files], hasEffects };
  }
}
