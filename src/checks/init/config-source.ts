import type { Node, Program, VariableDeclarator } from '@babel/types';
import { nameOf, unwrap, walk } from '../../scope/interpreter/language/syntax.js';
import { dottedName, memberName } from '../member-names.js';

// Babel's types leave room for nodes that were built by hand; a parsed node always has both.
export const startOf = (node: Node): number => node.start as number;
export const endOf = (node: Node): number => node.end as number;

/** The config cannot be edited with certainty. The message says why. */
export class Unsafe extends Error {
  constructor(reason: string, node?: Node) {
    super(node?.loc ? `${reason} (line ${node.loc.start.line})` : reason);
  }
}

/** How TypeScript types a literal here: not at all, from its context, or by inference before it is checked. */
type Typing = 'unchecked' | 'contextual' | 'inferred';

export interface ConfigValue {
  node: Node;
  typing: Typing;
}

const PLAYWRIGHT = /^(@playwright\/(test|experimental-ct-\w+)|playwright\/test)$/;
/** Members whose use could replace the reporters or take one away. */
const UNDOES_EDIT = /^(reporter|pop|shift|splice|length|fill)$/;

function exportedBy(statement: Node): Node[] {
  if (statement.type === 'ExportDefaultDeclaration') return [statement.declaration];
  if (statement.type === 'TSExportAssignment') return [statement.expression];
  if (statement.type === 'ExportNamedDeclaration' && !statement.source)
    return statement.specifiers.flatMap((it) =>
      it.type === 'ExportSpecifier' && nameOf(it.exported) === 'default' ? [it.local] : [],
    );
  if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') return [];
  const { left, right } = statement.expression;
  return /^(module\.exports|(module\.)?exports\.default)$/.test(dottedName(left)) ? [right] : [];
}

/** Answers questions about a config file's top level, running none of it. */
export class ConfigSource {
  private readonly declarations = new Map<string, VariableDeclarator>();
  /** What each imported name stands for: `defineConfig`, or `*` for a whole module. Only Playwright's are kept. */
  private readonly fromPlaywright = new Map<string, string>();
  private readonly followed = new Set<Node>();

  constructor(private readonly program: Program) {
    for (const statement of program.body) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
      if (node?.type === 'VariableDeclaration') for (const declarator of node.declarations) this.declare(declarator);
      if (node?.type === 'ImportDeclaration' && PLAYWRIGHT.test(node.source.value))
        for (const it of node.specifiers)
          this.fromPlaywright.set(it.local.name, it.type === 'ImportSpecifier' ? nameOf(it.imported) : '*');
    }
  }

  private declare(declarator: VariableDeclarator): void {
    const { id, init } = declarator;
    if (id.type === 'Identifier') this.declarations.set(id.name, declarator);
    const [required] = init?.type === 'CallExpression' && dottedName(init.callee) === 'require' ? init.arguments : [];
    if (required?.type !== 'StringLiteral' || !PLAYWRIGHT.test(required.value)) return;
    if (id.type === 'Identifier') this.fromPlaywright.set(id.name, '*');
    if (id.type === 'ObjectPattern')
      for (const it of id.properties)
        if (it.type === 'ObjectProperty') this.fromPlaywright.set(dottedName(it.value), nameOf(it.key));
  }

  exported(): ConfigValue {
    const [node, second] = this.program.body.flatMap(exportedBy);
    if (!node) throw new Unsafe('the file has no default export of its own');
    if (second) throw new Unsafe('the config is exported twice', second);
    walk(this.program, (it) => {
      if (/^(module\.)?exports(\.default)?\.reporter$/.test(dottedName(it)))
        throw new Unsafe('the reporters are set after the export', it);
      return true;
    });
    return { node, typing: 'unchecked' };
  }

  isDefineConfig(callee: Node): boolean {
    const [name = '', ...members] = dottedName(callee).split('.');
    return /^(\*\.)?defineConfig$/.test([this.fromPlaywright.get(name), ...members].join('.'));
  }

  /** Looks through casts and top-level variables, as far as they go. */
  resolve(value: ConfigValue): ConfigValue {
    const node = unwrap(value.node);
    const typing = node === value.node ? value.typing : 'contextual';
    const { id, init } = (node.type === 'Identifier' && this.declarations.get(node.name)) || {};
    if (id?.type !== 'Identifier' || !init) return { node, typing };
    if (startOf(node) < endOf(init)) throw new Unsafe(`${id.name} is used before it has a value`, node);
    this.followed.add(node);
    const inferred = typing === 'unchecked' ? typing : 'inferred';
    return this.resolve({ node: init, typing: id.typeAnnotation ? 'contextual' : inferred });
  }

  /** Throws if other code could change a variable that was followed, or depends on the value that it has now. */
  requireSoleUse(): void {
    const names = new Set([...this.followed].map(dottedName));
    const harmless = new Set<Node>([...this.followed, ...[...this.declarations.values()].map(({ id }) => id)]);
    walk(this.program, (node) => {
      const member = memberName(node);
      if (member && 'object' in node && !UNDOES_EDIT.test(member)) harmless.add(unwrap(node.object));
      if (node.type === 'Identifier' && names.has(node.name) && !harmless.has(node))
        throw new Unsafe(`other code uses or changes ${node.name}`, node);
      return node.type !== 'ExportSpecifier' && node.type !== 'ImportDeclaration';
    });
  }
}
