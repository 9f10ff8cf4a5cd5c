// Says what stands in the source at the place where an error was raised.
import path from 'node:path';
import type { CallExpression, Node, OptionalCallExpression } from '@babel/types';
import { memoize } from '../model/collections.js';
import type { Position } from '../model/evidence.js';
import { isScript, relativePath } from '../model/paths.js';
import { boundNames, nameOf, unwrap, walk } from './interpreter/language/syntax.js';
import { parseWithinLimits } from './interpreter/parse.js';
import { createResolver } from './modules/resolver.js';
import { diskTree } from './source-tree.js';
import { hashSources } from './sources.js';
import { activated } from './textual-activation.js';

/** `matcher-like` needs the error's text to confirm it: it may be an `expect` imported under another name. */
type Kind = 'expect' | 'matcher-like' | 'node-assert';
type Call = CallExpression | OptionalCallExpression;
type Span = NonNullable<Node['loc']>;

interface Sites {
  /** By `line:column`. */
  assertions: Map<string, Kind>;
  hooks: Span[];
  /** The last argument of each call, which for a test is its body. By `line:column`. */
  bodies: Map<string, Span>;
  mayHideHook: boolean;
}

export interface SiteFinder {
  assertionAt(at: Position): Kind | undefined;
  /** Inside a hook or a fixture. */
  isInHook(at: Position): boolean;
  isInBody(at: Position, test: Position): boolean;
  /** Whether a hook or fixture of this spec can fail with no frame of its own in the stack. */
  mayHideHook(spec: string): boolean;
}

const ASSERT_MODULE = /^(node:)?assert(\/strict)?$/;
const MOST_ALIASES = 50;
const HOOK = /^(before|after)(Each|All)$/;

/** The names along a chain such as `expect.soft(x).not.toBe`. A required module stands as its specifier. */
function chainOf(wrapped: Node): string[] {
  const node = unwrap(wrapped);
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'AwaitExpression') return chainOf(node.argument);
  if ('object' in node && 'property' in node) return followedBy(chainOf(node.object), nameOf(node.property));
  if (!isCall(node)) return [''];
  const [first] = node.arguments;
  const loads = node.callee.type === 'Import' || nameOf(node.callee) === 'require';
  return loads && first ? [nameOf(first)] : followedBy(chainOf(node.callee), '()');
}

/** Without a copy, which would make a long chain slow. */
function followedBy(chain: string[], name: string): string[] {
  chain.push(name);
  return chain;
}

function isCall(node: Node): node is Call {
  return node.type === 'CallExpression' || node.type === 'OptionalCallExpression';
}

/** What a file's names stand for, as chains. It ignores scopes: the error's own location rules out a local namesake. */
function aliasesIn(nodes: Node[]): Map<string, string[]> {
  const aliases = new Map<string, string[]>();
  for (const node of nodes) {
    if (node.type === 'ImportDeclaration')
      for (const each of node.specifiers)
        aliases.set(each.local.name, [node.source.value, 'imported' in each ? nameOf(each.imported) : each.local.name]);
    if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference')
      aliases.set(node.id.name, [node.moduleReference.expression.value]);
    if (node.type !== 'VariableDeclarator' || !node.init) continue;
    const chain = chainOf(node.init);
    if (node.id.type === 'Identifier') aliases.set(node.id.name, chain);
    if (node.id.type === 'ObjectPattern')
      for (const property of node.id.properties)
        for (const name of 'key' in property ? boundNames(property.value) : [])
          aliases.set(name, [...chain, nameOf((property as { key: Node }).key)]);
  }
  return aliases;
}

function kindOf(call: Call, aliases: Map<string, string[]>): Kind | undefined {
  const names = chainOf(call.callee);
  const followed = new Set<string>();
  for (let [first = ''] = names; aliases.has(first) && !followed.has(first); [first = ''] = names) {
    if (followed.add(first).size > MOST_ALIASES) return undefined;
    names.unshift(...(aliases.get(first) ?? []));
  }
  if (names.some((name) => ASSERT_MODULE.test(name))) return names.includes('()') ? undefined : 'node-assert';
  const subject = names.indexOf('()');
  if (subject < 0) return undefined;
  if (names.slice(0, subject).some((name) => /^expect$|Expects?$/.test(name))) return 'expect';
  return /^to[A-Z]/.test(names.at(-1) ?? '') ? 'matcher-like' : undefined;
}

function keyOf(point: Span['start'] | undefined): string {
  return `${point?.line}:${(point?.column ?? 0) + 1}`;
}

/** V8 places a call at its last name, or at the end of a name that was compiled from an import. */
function pointsOf({ callee }: Call): string[] {
  const isMember = 'property' in callee && !('computed' in callee && callee.computed);
  const points = isMember ? [callee.property.loc?.start] : [callee.loc?.start, callee.loc?.end];
  return points.map(keyOf);
}

/** The functions and fixture objects that a call hands to Playwright to run around tests. */
function hookArguments(call: Call): Node[] {
  const names = chainOf(call.callee);
  const method = names.at(-1) ?? '';
  if (HOOK.test(method)) return call.arguments.slice(-1);
  const isFixtures = /^(extend|use)$/.test(method) && !names.some((name) => /expect/i.test(name));
  return isFixtures ? call.arguments : [];
}

/** A function's frame is gone from the stack of a call that it does not await. */
function leavesCallBehind(hook: Node): boolean {
  let found = false;
  walk(hook, (node) => {
    const part =
      node.type === 'ArrowFunctionExpression'
        ? node.body
        : node.type === 'ReturnStatement'
          ? node.argument
          : node.type === 'ExpressionStatement' && node.expression;
    found ||= !!part && isCall(unwrap(part));
    return !found;
  });
  return found;
}

function sitesIn(file: string, text: string): Sites {
  const nodes: Node[] = [];
  const ast = parseWithinLimits(file, text);
  if (ast) walk(ast.program, (node) => nodes.push(node) > 0);
  const declarations = new Map(
    nodes.toReversed().flatMap((node) => ('id' in node && node.id ? [[nameOf(node.id), node] as const] : [])),
  );
  const declarationOf = (wrapped: Node): Node | undefined => {
    const node = unwrap(wrapped);
    return node.type === 'Identifier' ? declarations.get(node.name) : node;
  };
  const aliases = aliasesIn(nodes);
  const sites: Sites = { assertions: new Map(), hooks: [], bodies: new Map(), mayHideHook: false };
  for (const node of nodes) {
    if (node.type === 'AwaitExpression' && isCall(node.argument)) {
      // `assert.rejects`, and `expect.poll` in older versions, are placed at their `await`. So is a rejection passed on.
      const kind = kindOf(node.argument, aliases);
      if (kind) sites.assertions.set(keyOf(node.loc?.start), kind === 'expect' ? 'matcher-like' : kind);
    }
    // A fixture is known by its `use`, however it reaches `extend`.
    if ('params' in node && node.loc && node.params[1] && nameOf(node.params[1] as Node) === 'use') {
      sites.hooks.push(node.loc);
      sites.mayHideHook ||= leavesCallBehind(node);
    }
    if (!isCall(node)) continue;
    const kind = kindOf(node, aliases);
    if (kind) for (const point of pointsOf(node)) sites.assertions.set(point, kind);
    const body = node.arguments.length > 1 && declarationOf(node.arguments.at(-1) as Node)?.loc;
    if (body) for (const point of pointsOf(node)) sites.bodies.set(point, body);
    for (const declared of hookArguments(node).map(declarationOf)) {
      if (declared?.loc) sites.hooks.push(declared.loc);
      if (HOOK.test(chainOf(node.callee).at(-1) ?? ''))
        sites.mayHideHook ||= !declared || /Member|Call/.test(declared.type) || leavesCallBehind(declared);
    }
  }
  return sites;
}

function contains(span: Span | undefined, { line, column }: Position): boolean {
  if (!span) return false;
  const { start, end } = span;
  return (line - start.line || column - 1 - start.column) >= 0 && (line - end.line || column - 1 - end.column) < 0;
}

/** Paths are from `folder`. A place counts as the file stands, or as it stands with its scaffolds activated. */
export function siteFinder(folder: string): SiteFinder {
  const sitesOf = memoize((file): Sites[] => {
    const absolute = path.resolve(folder, file);
    const text = (isScript(file) && !file.includes('node_modules/') && diskTree.readText(absolute)) || '';
    return [...new Set([text, activated(text)])].map((variant) => sitesIn(file, variant));
  });
  const resolver = createResolver(diskTree);
  return {
    assertionAt: ({ file, line, column }) =>
      sitesOf(file)
        .map(({ assertions }) => assertions.get(`${line}:${column}`))
        .find(Boolean),
    isInHook: (at) => sitesOf(at.file).some(({ hooks }) => hooks.some((hook) => contains(hook, at))),
    isInBody: (at, { file, line, column }) =>
      at.file === file && sitesOf(file).some(({ bodies }) => contains(bodies.get(`${line}:${column}`), at)),
    mayHideHook: memoize((spec) =>
      [...hashSources(diskTree, resolver, [path.resolve(folder, spec)]).keys()].some((file) =>
        sitesOf(relativePath(folder, file)).some(({ mayHideHook }) => mayHideHook),
      ),
    ),
  };
}
