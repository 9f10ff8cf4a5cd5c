import type { ExportAllDeclaration, ExportNamedDeclaration, ImportDeclaration } from '@babel/types';
import { walk } from '../language/syntax.js';
import type { Source } from './sources.js';

export type ModuleRequest = (ImportDeclaration | ExportAllDeclaration | ExportNamedDeclaration) & {
  source: { value: string };
};

export function isTypeOnly(node: object): boolean {
  return ('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type');
}

/** The `import` and `export … from` statements that bring in values, in order. */
export function requestsOf({ program }: Source): ModuleRequest[] {
  return program.body.filter((node): node is ModuleRequest => {
    if (!('source' in node && node.source) || isTypeOnly(node)) return false;
    const specifiers: object[] = ('specifiers' in node && node.specifiers) || [];
    return specifiers.length === 0 || !specifiers.every(isTypeOnly);
  });
}

const namesBySource = new WeakMap<Source, Set<string>>();

function namesUsedAsValues(source: Source): Set<string> {
  let names = namesBySource.get(source);
  if (names) return names;
  names = new Set();
  walk(source.program, (node) => {
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') names.add(node.name);
    return node.type !== 'ImportDeclaration' && !isTypeOnly(node);
  });
  namesBySource.set(source, names);
  return names;
}

/** TypeScript drops an import whose names are unused or used only as types, so its module never loads. */
export function isElided(request: ModuleRequest, source: Source): boolean {
  if (!source.isTypeScript || request.type !== 'ImportDeclaration' || request.specifiers.length === 0) return false;
  const used = namesUsedAsValues(source);
  return !request.specifiers.some(({ local }) => used.has(local.name));
}
