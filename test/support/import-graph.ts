import fs from 'node:fs';
import path from 'node:path';
import { parse } from '@babel/parser';
import { traverseFast } from '@babel/types';
import { toPosix } from '../../src/model/paths.js';

/** What a module imports, statically or not, as values or as types. */
function specifiersIn(text: string): string[] {
  const found: string[] = [];
  traverseFast(
    parse(text, { sourceType: 'module', plugins: ['typescript'], createImportExpressions: true }),
    (node) => {
      const source = node.type === 'TSImportType' ? node.argument : 'source' in node ? node.source : undefined;
      if (source?.type === 'StringLiteral') found.push(source.value);
    },
  );
  return found;
}

/** Each TypeScript file's imports: files by their path from `folder`, and packages by name. */
export function importGraph(folder: string): Map<string, string[]> {
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const importsOf = (file: string) =>
    specifiersIn(fs.readFileSync(path.join(folder, file), 'utf8')).map((specifier) =>
      specifier.startsWith('.') ? path.posix.join(file, '..', specifier).replace(/\.js$/, '.ts') : specifier,
    );
  return new Map(files.map(toPosix).map((file) => [file, importsOf(file)]));
}

/** The shortest chain of imports that leads from a file back to it. */
export function circleThrough(start: string, graph: Map<string, string[]>): string[] | undefined {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains)
    for (const imported of graph.get(file) ?? []) {
      if (imported === start) return chain;
      if (!chains.has(imported)) chains.set(imported, [...chain, imported]);
    }
  return undefined;
}
