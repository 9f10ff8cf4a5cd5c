import { hash } from 'node:crypto';
import { eachPaced } from '../host/pace.js';
import { isScript } from '../model/paths.js';
import { type ScannedImport, scanImports } from './modules/import-scan.js';
import type { ProjectResolver } from './modules/resolver-types.js';
import type { SourceTree } from './source-tree.js';

/** CRLF counts as LF, so that checkouts on different systems agree. */
export function hashText(text: string): string {
  return hash('sha1', text.replaceAll('\r\n', '\n')).slice(0, 16);
}

/** What a file's text alone decides. It holds in every version of the project in which the file is the same. */
export interface FileScan {
  text: string;
  isEsm: boolean;
  hash: string;
  imports: ScannedImport[];
}

/** By absolute path. */
export interface SourceGraph {
  hashes: Map<string, string>;
  /** What `localImports` gives for each file. */
  imports: Map<string, string[]>;
}

/** The roots that exist and their local imports, however indirect, each with its hash and its own imports. */
function* reachedFrom(
  tree: SourceTree,
  resolver: ProjectResolver,
  roots: string[],
  scans?: Map<string, FileScan>,
): Generator<{ file: string; hash: string; imports: string[] }> {
  const files = new Set(roots);
  for (const file of files) {
    const text = tree.readText(file);
    if (text === undefined) continue;
    const importer = tree.realPath(file);
    const isEsm = isScript(file) && resolver.isEsm(importer);
    let scan = scans?.get(file);
    if (scan?.text !== text || scan.isEsm !== isEsm) {
      scan = { text, isEsm, hash: hashText(text), imports: isScript(file) ? scanImports(text, isEsm) : [] };
      scans?.set(file, scan);
    }
    const imports = scan.imports.flatMap(({ specifier, via }) => {
      const found = resolver.resolveLocal(specifier, importer, via);
      if (!found || !(isScript(found.file) || found.file.endsWith('.json'))) return [];
      return found.mappedBy ? [found.file, found.mappedBy] : [found.file];
    });
    for (const imported of imports) files.add(imported);
    yield { file, hash: scan.hash, imports };
  }
}

/** The project's own modules and JSON files that a file imports, and each tsconfig that mapped one of them. */
export function localImports(tree: SourceTree, resolver: ProjectResolver, file: string): string[] {
  const [first] = isScript(file) ? reachedFrom(tree, resolver, [file]) : [];
  return first?.imports ?? [];
}

/** Content hashes, by absolute path, of the roots that exist and of their local imports, however indirect. */
export function hashSources(tree: SourceTree, resolver: ProjectResolver, roots: string[]): Map<string, string> {
  return new Map(Array.from(reachedFrom(tree, resolver, roots), ({ file, hash }) => [file, hash]));
}

/** As `hashSources`, for a whole suite: other work, such as a checkout, goes on meanwhile. It reuses and adds to `scans`. */
export async function readSourceGraph(
  tree: SourceTree,
  resolver: ProjectResolver,
  roots: string[],
  scans?: Map<string, FileScan>,
): Promise<SourceGraph> {
  const graph: SourceGraph = { hashes: new Map(), imports: new Map() };
  await eachPaced(reachedFrom(tree, resolver, roots, scans), ({ file, hash, imports }) => {
    graph.hashes.set(file, hash);
    graph.imports.set(file, imports);
  });
  return graph;
}
