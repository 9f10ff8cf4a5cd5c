import { hash } from 'node:crypto';
import { isScript } from '../model/paths.js';
import { scanImports } from './modules/import-scan.js';
import type { ProjectResolver } from './modules/resolver-types.js';
import type { SourceTree } from './source-tree.js';

/** CRLF counts as LF, so that checkouts on different systems agree. */
export function hashText(text: string): string {
  return hash('sha1', text.replaceAll('\r\n', '\n')).slice(0, 16);
}

/** The project's own modules and JSON files that a file imports, and each tsconfig that mapped one of them. */
export function localImports(tree: SourceTree, resolver: ProjectResolver, file: string): string[] {
  const text = isScript(file) ? tree.readText(file) : undefined;
  if (text === undefined) return [];
  const importer = tree.realPath(file);
  return scanImports(text, resolver.isEsm(importer)).flatMap(({ specifier, via }) => {
    const found = resolver.resolveLocal(specifier, importer, via);
    if (!found || !(isScript(found.file) || found.file.endsWith('.json'))) return [];
    return found.mappedBy ? [found.file, found.mappedBy] : [found.file];
  });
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
    for (const imported of localImports(tree, resolver, file)) files.add(imported);
  }
  return hashes;
}
