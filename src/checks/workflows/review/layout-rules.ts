// The rules about how a spec is put together.
import type { Node } from '@babel/types';
import { groupBy } from '../../../model/collections.js';
import { textOf } from '../../../scope/bodies/spelling.js';
import { boundNames, nameOf, walk } from '../../../scope/interpreter/language/syntax.js';
import type { Source } from '../../../scope/interpreter/modules/sources.js';
import { lineageOf } from '../../../scope/interpreter/playwright/leaves.js';
import { startOf } from '../../../scope/interpreter/playwright/position.js';
import type { LoadedSpec } from '../../../scope/interpreter/reading.js';
import { Closure } from '../../../scope/interpreter/runtime/callables.js';
import type { Binding } from '../../../scope/interpreter/runtime/scope.js';
import { Arr, Table, type Value } from '../../../scope/interpreter/runtime/values.js';
import type { Row, Violation } from './score.js';

const MODIFIER = /^(\w*[tT]est|it|describe|setup)(?:\.\w+)*\.(skip|fixme|only)$/;
const TICKET = /(\/\/|\/\*|^\s*\*).*(https?:|#\d|\b[A-Z]{2,}-\d)/m;
const CHANGES = /^(push|pop|shift|unshift|splice|add|set|delete|clear)$/;
const rootOf = (node: Node): Node => (node.type === 'MemberExpression' ? rootOf(node.object) : node);
const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

function syntaxViolations(source: Source): Violation[] {
  const found: Violation[] = [];
  const lines = source.text.trimEnd().split('\n');
  const add = (line: number, row: Row, description: string): number =>
    found.push({ file: source.file, line, row, description });
  if (lines.length > 1000) add(1, 'H5', `It has ${lines.length} lines.`);
  walk(source.program, (node) => {
    if (node.type !== 'CallExpression') return true;
    const word = MODIFIER.exec(textOf(node.callee, source))?.[2];
    const [line, [first, second]] = [lineOf(node), node.arguments];
    if (word === 'only') add(line, 'C2', 'It keeps every other test from running.');
    if (!word || word === 'only') return true;
    const declares = second
      ? /Function/.test(node.arguments.at(-1)?.type ?? '')
      : /\bdescribe\b/.test(textOf(node.callee, source));
    const isAnnotated = second?.type === 'ObjectExpression' && /\bannotation\b/.test(textOf(second, source));
    const isBare = declares ? !isAnnotated : !first || (!second && first.type === 'BooleanLiteral' && first.value);
    if (isBare && !TICKET.test(lines.slice(Math.max(0, line - 2), line).join('\n')))
      add(line, 'C1', 'No description, annotation or ticket says why it is skipped.');
    return true;
  });
  return found;
}

interface VariableUse {
  name: string;
  writes: boolean;
  /** It does not begin by assigning the variable, so it sees what an earlier test left. */
  inherits: boolean;
}

/** What a test or hook does with the variables that are declared around it. */
function outerUses(body: Value): Map<Binding, VariableUse> {
  const uses = new Map<Binding, VariableUse>();
  if (!(body instanceof Closure)) return uses;
  const [locals, names, written, assigned] = [new Set<string>(), [] as Node[], new Set<Node>(), new Set<Node>()];
  walk(body.node, (node) => {
    for (const name of ('params' in node
      ? (node.params as Node[])
      : node.type === 'VariableDeclaration'
        ? [node]
        : []
    ).flatMap(boundNames))
      locals.add(name);
    if (node.type === 'Identifier') names.push(node);
    if (node.type === 'AssignmentExpression' && node.operator === '=') assigned.add(node.left);
    if (node.type === 'AssignmentExpression') written.add(rootOf(node.left));
    if (node.type === 'UpdateExpression') written.add(rootOf(node.argument));
    const method = node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? node.callee : undefined;
    const held = method && CHANGES.test(nameOf(method.property)) ? body.scope.find(nameOf(method.object)) : undefined;
    // A client's `delete` or a page object's `add` changes no variable.
    if (method && (held?.value instanceof Arr || held?.value instanceof Table)) written.add(method.object);
    return true;
  });
  for (const node of names.sort((a, b) => (a.start ?? 0) - (b.start ?? 0))) {
    const name = nameOf(node);
    const binding = locals.has(name) ? undefined : body.scope.find(name);
    if (!binding || binding.imported) continue;
    const use = uses.get(binding) ?? { name, writes: false, inherits: !assigned.has(node) };
    uses.set(binding, { ...use, writes: use.writes || written.has(node) });
  }
  return uses;
}

/** The variables that one test changes and another reads, with no reset between them. */
export function sharedState({ tests, run }: LoadedSpec): (Violation & { binding: Binding; name: string })[] {
  const source = run.loader.entry;
  const users = [...tests.keys()].flatMap((test) => {
    const hooks = lineageOf(test).flatMap((each) => each.hooks.filter(({ name }) => name.endsWith('Each')));
    const resets = hooks.map(({ body }) => outerUses(body));
    const unreset = [...outerUses(test.body)].filter(([binding]) => !resets.some((uses) => uses.get(binding)?.writes));
    return unreset.map(([binding, use]) => ({ test, binding, ...use }));
  });
  return [...groupBy(users, ({ binding }) => [binding]).values()].flatMap((uses) => {
    const writer = uses.find(
      ({ writes, test }) => writes && uses.some((other) => other.inherits && other.test !== test),
    );
    if (!writer) return [];
    const written = startOf(writer.test.site);
    let line = 0;
    walk(source.program, (node) => {
      const declares = node.type === 'VariableDeclaration' && boundNames(node).includes(writer.name);
      if (declares && written.file === source.file && lineOf(node) <= written.line) line = Math.max(line, lineOf(node));
      return ![...tests.keys()].some(({ body }) => body instanceof Closure && body.node === node);
    });
    const description = `The test on line ${written.line} changes \`${writer.name}\`, and another test reads it.`;
    return [
      {
        file: written.file,
        line: line || written.line,
        row: 'H4' as const,
        description,
        binding: writer.binding,
        name: writer.name,
      },
    ];
  });
}

export function layoutViolations(spec: LoadedSpec): Violation[] {
  const source = spec.run.loader.entry;
  const groups = [...spec.tests.keys()].map((test) => lineageOf(test).filter((each) => each.parent && each !== test));
  const tooDeep = groups.flatMap((around) => around.slice(3, 4)).map(({ site }) => startOf(site));
  const isFlat = groups.length >= 3 && groups.every((around) => around.length === 0);
  const ungrouped: Violation = {
    file: source.file,
    line: 1,
    row: 'M4',
    description: `Its ${groups.length} tests are in no describe.`,
  };
  return [
    ...syntaxViolations(source),
    ...tooDeep.map(
      ({ file, line }): Violation => ({ file, line, row: 'M7', description: 'It is the fourth describe down.' }),
    ),
    ...(isFlat ? [ungrouped] : []),
  ];
}
