// Tests that cannot be listed have no facts, so their file is read by its syntax alone.
import type { Node } from '@babel/types';
import { nameOf, unwrap, walk } from '../interpreter/language/syntax.js';
import { parseWithinLimits } from '../interpreter/parse.js';
import type { Outline } from './facts.js';
import { spell } from './spelling.js';

interface Surroundings {
  /** The skips of the file, of each describe and of the test that the code is in. */
  levels: string[][];
  isBody: boolean;
  helper: string;
}

const TEST = /^(it|setup|test|\w+Test)(\.(only|skip|fixme|fail))*$/;
const PARKS = /\.(skip|fixme|fail)(\.only)?$/;
const isFunction = (node: Node | undefined): boolean => /Function|Method/.test(node?.type ?? '');

/** Such as `expect().not.toBe`. */
function pathOf(wrapped: Node): string {
  const node = unwrap(wrapped);
  if (node.type === 'MemberExpression') return `${pathOf(node.object)}.${nameOf(node.property)}`;
  return node.type === 'CallExpression' ? `${pathOf(node.callee)}()` : nameOf(node);
}

/** `listed` are the places of the file's leaves. Undefined if it cannot be parsed. */
export function outlineOf(file: string, text: string, listed: { line: number; column: number }[]): Outline | undefined {
  const outline: Outline = { strings: new Set(), tests: [], assertions: [] };
  const columnsOnLine = new Map<number, Set<number>>();
  for (const { line, column } of listed) columnsOnLine.set(line, (columnsOnLine.get(line) ?? new Set()).add(column));
  const isListed = ({ loc }: Node): boolean =>
    !!loc &&
    [...(columnsOnLine.get(loc.end.line) ?? [])].some(
      (column) => column <= loc.end.column + 1 && (loc.end.line > loc.start.line || column > loc.start.column),
    );

  function enter(node: Node, context: Surroundings): Surroundings | undefined {
    const skips = context.levels.at(-1);
    if (node.type === 'ReturnStatement' && context.isBody && !node.argument) skips?.push('return');
    const name = node.type === 'VariableDeclarator' && isFunction(node.init ?? undefined) ? node.id : undefined;
    const id = name ?? (node.type === 'FunctionDeclaration' ? node.id : node.type === 'ClassMethod' && node.key);
    if (id) return { levels: [[]], isBody: false, helper: nameOf(id) };
    if (node.type !== 'CallExpression') return context;
    const path = pathOf(node.callee);
    const [title, last] = [node.arguments[0], node.arguments.at(-1)];
    const own = PARKS.exec(path)?.slice(1, 2) ?? [];
    const levels = [...context.levels, own];
    if (title && title !== last && TEST.test(path) && (isFunction(last) || own.length === 0)) {
      if (isListed(node.callee)) return undefined;
      outline.tests.push({ title: spell(title), line: node.loc?.start.line ?? 1, levels });
      return { levels, isBody: true, helper: '' };
    }
    if (/\bdescribe\b/.test(path) && isFunction(last)) return { ...context, levels };
    if (/^expect(\.\w+)?\(\)[.\w]+$|^assert[.\w]*$/.test(path))
      outline.assertions.push({ matcher: path.replace(/^expect.*\./, ''), helper: context.helper });
    else if (/test|info|step|^it\b/i.test(path)) skips?.push(...own);
    return node.arguments.some(isFunction) ? { ...context, isBody: context.isBody && path === 'test.step' } : context;
  }

  function visit(root: Node, context: Surroundings): void {
    walk(root, (node) => {
      const inner = node === root ? context : enter(node, context);
      if (inner && inner !== context) visit(node, inner);
      return inner === context;
    });
  }

  const program = parseWithinLimits(file, text)?.program;
  if (!program) return undefined;
  walk(program, (node) => {
    if (node.type === 'StringLiteral') outline.strings.add(node.value);
    if (node.type === 'TemplateElement') outline.strings.add(node.value.cooked ?? '');
    return true;
  });
  visit(program, { levels: [[]], isBody: false, helper: '' });
  return outline;
}
