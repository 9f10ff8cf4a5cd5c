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

/** `import './setup'`. */
export function isForEffects(request: ModuleRequest): boolean {
  return request.type === 'ImportDeclaration' && request.specifiers.length === 0;
}

const elisions = new WeakMap<ModuleRequest, boolean>();

/** TypeScript drops an import whose names are unused or used only as types, so its module never loads. */
export function isElided(request: ModuleRequest, source: Source): boolean {
  if (!source.isTypeScript || request.type !== 'ImportDeclaration' || isForEffects(request)) return false;
  if (!elisions.has(request)) {
    const names = request.specifiers.map(({ local }) => local.name);
    let isUsed = false;
    walk(source.program, (node) => {
      isUsed ||= (node.type === 'Identifier' || node.type === 'JSXIdentifier') && names.includes(node.name);
      return !isUsed && node.type !== 'ImportDeclaration' && !isTypeOnly(node);
    });
    elisions.set(request, !isUsed);
  }
  return elisions.get(request) === true;
}
