import path from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { Inventory } from '../../model/inventory.js';
import { toPosix } from '../../model/paths.js';
import { escapeRegExp } from '../../model/text.js';
import type { ProjectSelection, RunOrders } from '../inside/protocol.js';
import type { ActivationPlan } from '../scaffolds/activation.js';

/** A listed test's tags are known, but not which describe has them. */
export function titlePattern({ leaf, grepText }: ActivationPlan['activated'][number]): string {
  if (grepText !== undefined) return escapeRegExp(grepText);
  return leaf.titlePath.map((title) => `${escapeRegExp(title)}(?: @\\S+)*`).join(' ');
}

/**
 * Patterns that select exactly `activated` in the projects `ids`. They go into the config, which has no size limit,
 * and apply before `.only` does. `rootInCopy` is the project root there.
 */
export function selectionOf(
  activated: ActivationPlan['activated'],
  ids: Set<string>,
  { rules, configDir }: Inventory,
  rootInCopy: string,
  inOrder = false,
): RunOrders['selection'] {
  const rootDir = path.resolve(rootInCopy, configDir, rules.rootDir);
  const patternsFor = (chosen: ActivationPlan['activated']): ProjectSelection => {
    const specs = [...groupBy(chosen, ({ leaf }) => [leaf.file])].map(([file, tests]) => {
      const spec = path.resolve(rootInCopy, file);
      return { spec, name: path.relative(rootDir, spec), titles: tests.map(titlePattern) };
    });
    const byWord = groupBy(specs, ({ name }) => name.split(' ').slice(-1));
    return {
      files: specs.map(({ spec }) => toPosix(spec)),
      // Playwright's subject is the project's name, the file, the config's tags, and the titles with their tags.
      grep: [...byWord].map(([word, named]) => [
        word,
        named.map(({ name, titles }) => `(?:^| )${escapeRegExp(name)}(?: @\\S+)* +(?:${titles.join('|')})$`),
      ]),
    };
  };
  return rules.projects.flatMap(({ id }, index) => {
    if (!ids.has(id)) return [{ index }];
    const own = activated.filter(({ leaf }) => leaf.projects.includes(id));
    // Playwright cannot reorder tests, but it starts projects in order. So each test gets a copy of its project.
    const groups = inOrder && own.length > 0 ? own.map((test) => [test]) : [own];
    return groups.map((group) => ({ index, chosen: patternsFor(group) }));
  });
}
