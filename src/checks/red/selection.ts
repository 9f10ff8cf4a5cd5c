import path from 'node:path';
import type { Inventory } from '../../model/inventory.js';
import { toPosix } from '../../model/paths.js';
import type { Activation } from '../../scope/scaffolds/activation.js';
import type { Selection } from './stage.js';

const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/**
 * Patterns that select exactly `activated` in the projects `ids`. They go into the config, which has no size limit,
 * and apply before `.only` does. `rootInCopy` is the project root there.
 */
export function selectionOf(
  activated: Activation['activated'],
  ids: Set<string>,
  { rules, configDir }: Inventory,
  rootInCopy: string,
): Selection {
  const rootDir = path.resolve(rootInCopy, configDir, rules.rootDir);
  return rules.projects.map(({ id }) => {
    if (!ids.has(id)) return null;
    const titles = new Map<string, string[]>();
    for (const { leaf, grepText } of activated.filter(({ leaf }) => leaf.projects.includes(id))) {
      const spec = path.resolve(rootInCopy, leaf.file);
      const known = titles.get(spec) ?? [];
      // A listed test's tags are known, but not which describe has them.
      known.push(
        grepText === undefined
          ? leaf.titlePath.map((title) => `${literal(title)}(?: @\\S+)*`).join(' ')
          : literal(grepText),
      );
      titles.set(spec, known);
    }
    return {
      testMatch: [...titles.keys()].map((spec) => `^${literal(toPosix(spec))}$`),
      // Playwright's subject is the project's name, the file, the config's tags, and the titles with their tags.
      grep: [...titles].map(
        ([spec, own]) => `(?:^| )${literal(path.relative(rootDir, spec))}(?: @\\S+)* +(?:${own.join('|')})$`,
      ),
    };
  });
}
