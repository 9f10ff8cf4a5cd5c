import type { Node } from '@babel/types';

// Babel's types leave room for nodes that were built by hand; a parsed node always has both.
export const startOf = (node: Node): number => node.start as number;
export const endOf = (node: Node): number => node.end as number;
