import type { Node, ObjectExpression } from '@babel/types';
import { distinct } from '../../model/collections.js';
import { nameOf } from '../../scope/interpreter/language/syntax.js';
import { type ConfigSource, type ConfigValue, Unsafe } from './config-source.js';

/** The value of the `reporter` key that wins when the config is put together, if there is one. */
function reporterIn(source: ConfigSource, value: ConfigValue): ConfigValue | undefined {
  const { node, typing } = source.resolve(value);
  if (node.type === 'CallExpression' && source.isDefineConfig(node.callee))
    return lastOf(node.arguments, (part) => reporterIn(source, { node: part, typing: 'contextual' }));
  if (node.type === 'ObjectExpression')
    return lastOf(node.properties, (property) => {
      if (property.type === 'SpreadElement') return reporterIn(source, { node: property.argument, typing });
      if (property.computed && property.key.type !== 'StringLiteral')
        throw new Unsafe('a computed key may set the reporters', property);
      if (nameOf(property.key) !== 'reporter') return undefined;
      return { node: property.type === 'ObjectProperty' ? property.value : property, typing };
    });
  const choices = choicesOf(node);
  if (!choices) throw new Unsafe('an imported or computed value may hold reporters', node);
  if (choices.some((choice) => reporterIn(source, { node: choice, typing })))
    throw new Unsafe('the reporters are set only under a condition', node);
  return undefined;
}

function lastOf<Part>(parts: Part[], find: (part: Part) => ConfigValue | undefined): ConfigValue | undefined {
  for (const part of parts.toReversed()) {
    const found = find(part);
    if (found) return found;
  }
  return undefined;
}

export function isUndefined(node: Node): boolean {
  return node.type === 'Identifier' && node.name === 'undefined';
}

/** The objects that a conditional part of a config may stand for. */
function choicesOf(node: Node): Node[] | undefined {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate];
  if (node.type === 'LogicalExpression') return node.operator === '&&' ? [node.right] : [node.left, node.right];
  return isUndefined(node) || node.type === 'NullLiteral' ? [] : undefined;
}

/** The object that a new `reporter` key goes into. */
function lastObjectOf(source: ConfigSource, value: ConfigValue): ConfigValue & { node: ObjectExpression } {
  const { node, typing } = source.resolve(value);
  if (node.type === 'ObjectExpression') return { node, typing };
  const last = node.type === 'CallExpression' ? node.arguments.at(-1) : undefined;
  if (!last) throw new Unsafe('the config does not end in an object', node);
  return lastObjectOf(source, { node: last, typing: 'contextual' });
}

function branchesOf(source: ConfigSource, value: ConfigValue): ConfigValue[] {
  const { node, typing } = source.resolve(value);
  if (node.type !== 'ConditionalExpression') return [{ node, typing }];
  return [node.consequent, node.alternate].flatMap((branch) => branchesOf(source, { node: branch, typing }));
}

/** Every value that `reporter` can take, and every config object that lacks the key. */
export function reporterSites(source: ConfigSource): (ConfigValue & { lacksKey?: true })[] {
  const sites = branchesOf(source, source.exported()).flatMap((config) => {
    const reporter = reporterIn(source, config);
    return reporter ? branchesOf(source, reporter) : [{ ...lastObjectOf(source, config), lacksKey: true as const }];
  });
  // Two branches may lead to one variable.
  return distinct(sites, ({ node }) => node);
}
