import path from 'node:path';
import type { Node } from '@babel/types';
import { groupBy } from '../../model/collections.js';
import type { FilePattern } from '../../model/rules.js';
import { boundNames, nameOf, walk } from '../interpreter/language/syntax.js';
import { parseWithinLimits } from '../interpreter/parse.js';
import type { StraySearch } from './search.js';

/** Code of the config, and the text of its file. */
interface Code {
  node: Node;
  text: string;
}

/** How the config's export leads to some code. */
interface Route {
  /** For each condition on the way, the text of the branch that was not taken. */
  otherBranches: string[];
  /** The `testIgnore` that it is part of, with the conditions around that. */
  within?: { otherBranches: string[] };
}

type ParsedConfig = Pick<StraySearch, 'tree' | 'configDir' | 'rules' | 'imports'>;

const ENVIRONMENT = /^(process|os|env|Date)$/;
const DECLARATION = /Declaration$/;

/** The variables that a declaration, an assignment or a statement such as `list.push(item)` gives a value. */
function namesSetBy(node: Node): string[] {
  if (node.type === 'VariableDeclarator' || node.type === 'FunctionDeclaration') return boundNames(node.id);
  if (node.type === 'AssignmentExpression') return boundNames(node.left);
  const call = node.type === 'ExpressionStatement' && node.expression.type === 'CallExpression' && node.expression;
  return call && call.callee.type === 'MemberExpression' ? boundNames(call.callee.object) : [];
}

function mayReturnEarly(node: Node): boolean {
  const branch = node.type === 'IfStatement' ? node.consequent : undefined;
  return (branch?.type === 'BlockStatement' ? branch.body.at(-1) : branch)?.type === 'ReturnStatement';
}

function branchesOf(node: Node): (Node | null | undefined)[] | undefined {
  if (node.type === 'ConditionalExpression' || node.type === 'IfStatement') return [node.consequent, node.alternate];
  if (node.type === 'LogicalExpression') return [node.left, node.right];
  // An early return makes a condition of all that follows it.
  if (node.type === 'BlockStatement' && node.body.some(mayReturnEarly)) return [...node.body, undefined];
  if (
    node.type === 'CallExpression' &&
    node.callee.type === 'MemberExpression' &&
    nameOf(node.callee.property) === 'filter'
  )
    return [node.callee, undefined];
  if (node.type === 'SwitchStatement') return [...node.cases, undefined];
  return node.type === 'MemberExpression' && node.computed ? [node.object, undefined] : undefined;
}

function ignoreSetBy(node: Node, option: string): Node | undefined {
  if (node.type === 'ObjectProperty') return nameOf(node.key) === option ? node.value : undefined;
  if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return undefined;
  return nameOf(node.left.property) === option ? node.right : undefined;
}

/** The top-level statements of the config and its imports, and all code that sets a variable, by its name. */
function readConfig({ tree, configDir, rules, imports }: ParsedConfig): {
  roots: Code[];
  setters: Map<string, Code[]>;
} {
  const files = new Set([path.resolve(configDir, rules.configFile ?? '')]);
  const [roots, setters]: [Code[], Code[]] = [[], []];
  for (const file of files) {
    for (const imported of imports.get(file) ?? []) files.add(imported);
    const text = tree.readText(file) ?? '';
    for (const node of parseWithinLimits(file, text)?.program.body ?? []) {
      if (node.type === 'ExportDefaultDeclaration' || !DECLARATION.test(node.type)) roots.push({ node, text });
      walk(node, (inner) => namesSetBy(inner).length === 0 || setters.push({ node: inner, text }) > 0);
    }
  }
  return { roots, setters: groupBy(setters, ({ node }) => namesSetBy(node)) };
}

/** The patterns that a config spells out for one option. */
export interface WrittenPatterns {
  /** Whether a condition or the environment bears on the option. */
  varies: boolean;
  /** Those that it has whichever way the conditions around it go. */
  certain: Set<string>;
  /** Those under a condition in the option's own value. */
  doubtful: Set<string>;
  all: Set<string>;
}

export function writtenPatterns(config: ParsedConfig, option: string): WrittenPatterns {
  const { roots, setters } = readConfig(config);
  const all = new Set<string>();
  const [certain, doubtful, followed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let varies = false;

  function follow(name: string, { otherBranches, within }: Route): void {
    const route = { within, otherBranches: otherBranches.some((other) => !other.includes(name)) ? [''] : [] };
    const key = [name, route.otherBranches.length, within?.otherBranches.length].join();
    if (followed.has(key)) return;
    followed.add(key);
    const codes = setters.get(name) ?? [];
    const isReassigned = codes.some(({ node }) => node.type === 'AssignmentExpression');
    for (const code of codes)
      trace(code, isReassigned || code.node.type === 'ExpressionStatement' ? { within, otherBranches: [''] } : route);
  }

  function trace({ node: root, text }: Code, route: Route): void {
    const { otherBranches, within } = route;
    const textOf = (node?: Node | null): string => text.slice(node?.start ?? 0, node?.end ?? 0);
    walk(root, (node) => {
      const [ignore, branches] = [ignoreSetBy(node, option), branchesOf(node)];
      if (ignore) trace({ node: ignore, text }, { otherBranches: [], within: within ?? { otherBranches } });
      for (const branch of branches ?? []) {
        const others = branches?.filter((other) => other !== branch).map(textOf) ?? [];
        if (branch) trace({ node: branch, text }, { within, otherBranches: [...otherBranches, ...others] });
      }
      if (node.type === 'Identifier') follow(node.name, route);
      if (within) {
        varies ||= otherBranches.length + within.otherBranches.length > 0 || ENVIRONMENT.test(nameOf(node));
        const literal = node.type === 'RegExpLiteral' ? node.pattern : node.type === 'StringLiteral' && node.value;
        const isInAll = (texts: string[]): boolean => texts.every((other) => other.includes(textOf(node)));
        if (literal) all.add(literal);
        if (literal && !isInAll(otherBranches)) doubtful.add(literal);
        else if (literal && isInAll(within.otherBranches)) certain.add(literal);
      }
      return !ignore && !branches;
    });
  }

  for (const root of roots) trace(root, { otherBranches: [] });
  return { varies, certain, doubtful, all };
}

/**
 * Tells the `testIgnore` patterns that hold in any environment. If no condition or variable bears on a `testIgnore`,
 * all do. Otherwise only those do that the config spells out, whichever way its conditions go.
 */
export function constantIgnoreCheck(search: StraySearch): (pattern: FilePattern) => boolean {
  const { varies, certain, doubtful } = writtenPatterns(search, 'testIgnore');
  return (pattern) => {
    const spelling = 'regex' in pattern ? pattern.regex : pattern.glob;
    return !varies || (certain.has(spelling) && !doubtful.has(spelling));
  };
}
