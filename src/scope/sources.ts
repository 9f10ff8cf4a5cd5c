import { hash } from 'node:crypto';
import { scanImports } from './modules/import-scan.js';
import type { ProjectResolver } from './modules/resolver-types.js';
import type { SourceTree } from './source-tree.js';

/** The extensions that Playwright loads as code. */
export const SCRIPT = /\.[cm]?[jt]sx?$/;

/** CRLF counts as LF, so that checkouts on different systems agree. */
export function hashText(text: string): string {
  return hash('sha1', text.replaceAll('\r\n', '\n')).slice(0, 16);
}

/**
 * Content hashes, by absolute path, of the roots that exist, of the project's own modules and JSON files that they
 * import, however indirectly, and of each tsconfig that mapped one of those imports.
 */
export function hashSources(tree: SourceTree, resolver: ProjectResolver, roots: string[]): Map<string, string> {
  const hashes = new Map<string, string>();
  const files = new Set(roots);
  for (const file of files) {
    const text = tree.readText(file);
    if (text === undefined) continue;
    hashes.set(file, hashText(text));
    if (!SCRIPT.test(file)) continue;
    const importer = tree.realPath(file);
    for (const { specifier, via } of scanImports(text, resolver.isEsm(importer))) {
      const found = resolver.resolveLocal(specifier, importer, via);
      if (!found || !(SCRIPT.test(found.file) || found.file.endsWith('.json'))) continue;
      files.add(found.file);
      if (found.mappedBy) files.add(found.mappedBy);
    }
  }
  return hashes;
}
