import type { Node } from '@babel/types';

/** Looks through TypeScript's casts, which compile to nothing. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
      return unwrap(node.expression);
    default:
      return node;
  }
}

/** The name that an identifier, string or private name stands for as a key or an export. */
export function nameOf(node: Node): string {
  if (node.type === 'PrivateName') return `#${node.id.name}`;
  return node.type === 'Identifier' ? node.name : String((node as { value?: unknown }).value);
}

/** What an anonymous function is called when it is assigned to this target. */
export function nameGivenBy(target: Node): string {
  return target.type === 'Identifier' ? target.name : '';
}

/** The variables that a pattern or declaration introduces. */
export function boundNames(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'VariableDeclaration':
      return node.declare ? [] : node.declarations.flatMap(({ id }) => boundNames(id));
    case 'ObjectPattern':
      return node.properties.flatMap((property) => boundNames('value' in property ? property.value : property));
    case 'ArrayPattern':
      return node.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(node.left);
    case 'RestElement':
      return boundNames(node.argument);
    case 'TSParameterProperty':
      return boundNames(node.parameter);
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
    case 'TSModuleDeclaration':
    case 'TSImportEqualsDeclaration':
      return 'declare' in node && node.declare ? [] : boundNames(node.id);
    default:
      return [];
  }
}

const TYPE_FIELDS = ['typeAnnotation', 'typeParameters', 'typeArguments', 'returnType', 'implements'];
const TYPE_DECLARATION = /^TS(InterfaceDeclaration|TypeAliasDeclaration|Declare)/;
const SKIPPED_FIELDS = new Set([...TYPE_FIELDS, 'superTypeParameters', 'loc', 'extra']);

/** Visits the nodes that survive compilation, except names of properties. Returning false skips a node's children. */
export function walk(root: Node, visit: (node: Node, depth: number) => boolean | undefined): void {
  const pending = [root];
  const depths = [0];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const depth = depths.pop() ?? 0;
    if (TYPE_DECLARATION.test(node.type) || visit(node, depth) === false) continue;
    const isComputed = 'computed' in node && node.computed;
    // Object.entries would make an array for each field of each node.
    for (const field in node) {
      const value = node[field as keyof Node] as unknown as Node | Node[] | null;
      if (typeof value !== 'object' || SKIPPED_FIELDS.has(field)) continue;
      if ((field === 'key' || field === 'property') && !isComputed) continue;
      for (const child of Array.isArray(value) ? value : [value]) {
        if (!child?.type) continue;
        pending.push(child);
        depths.push(depth + 1);
      }
    }
  }
}
