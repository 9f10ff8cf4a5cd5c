// Says whether the place where an error was raised is in a hook or in a test's body.
import path from 'node:path';
import type { CallExpression, Node, OptionalCallExpression } from '@babel/types';
import { memoize } from '../model/collections.js';
import type { Position } from '../model/evidence.js';
import { isScript, relativePath } from '../model/paths.js';
import { nameOf, unwrap, walk } from './interpreter/language/syntax.js';
import { parseWithinLimits } from './interpreter/parse.js';
import { createResolver } from './modules/resolver.js';
import { diskTree } from './source-tree.js';
import { hashSources } from './sources.js';
import { activated } from './textual-activation.js';

type Call = CallExpression | OptionalCallExpression;
type Span = NonNullable<Node['loc']>;

interface SitesOfFile {
  hooks: Span[];
  /** The last argument of each call, which for a test is its body. By `line:column`. */
  bodies: Map<string, Span>;
  mayHideHook: boolean;
}

export interface SiteFinder {
  /** Inside a hook or a fixture. */
  isInHook(at: Position): boolean;
  isInBody(at: Position, test: Position): boolean;
  /** Whether a hook or fixture of this spec can fail with no frame of its own in the stack. */
  mayHideHook(spec: string): boolean;
}

const HOOK = /^(before|after)(Each|All)$/;

function methodOf({ callee }: Call): string {
  const node = unwrap(callee);
  return nameOf('property' in node ? node.property : node);
}

function isCall(node: Node): node is Call {
  return node.type === 'CallExpression' || node.type === 'OptionalCallExpression';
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
function hookArguments(call: Call, text: string): Node[] {
  const method = methodOf(call);
  if (HOOK.test(method)) return call.arguments.slice(-1);
  const isFixtures =
    /^(extend|use)$/.test(method) && !/expect/i.test(text.slice(call.callee.start ?? 0, call.callee.end ?? 0));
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

function sitesIn(file: string, text: string): SitesOfFile {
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
  const sites: SitesOfFile = { hooks: [], bodies: new Map(), mayHideHook: false };
  for (const node of nodes) {
    // A fixture is known by its `use`, however it reaches `extend`.
    if ('params' in node && node.loc && node.params[1] && nameOf(node.params[1] as Node) === 'use') {
      sites.hooks.push(node.loc);
      sites.mayHideHook ||= leavesCallBehind(node);
    }
    if (!isCall(node)) continue;
    const body = node.arguments.length > 1 && declarationOf(node.arguments.at(-1) as Node)?.loc;
    if (body) for (const point of pointsOf(node)) sites.bodies.set(point, body);
    for (const declared of hookArguments(node, text).map(declarationOf)) {
      if (declared?.loc) sites.hooks.push(declared.loc);
      if (HOOK.test(methodOf(node)))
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
  const sitesOf = memoize((file): SitesOfFile[] => {
    const absolute = path.resolve(folder, file);
    const text = (isScript(file) && !file.includes('node_modules/') && diskTree.readText(absolute)) || '';
    return [...new Set([text, activated(text)])].map((variant) => sitesIn(file, variant));
  });
  const resolver = createResolver(diskTree);
  return {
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
