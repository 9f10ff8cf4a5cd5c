import type { Run } from '../../model/evidence.js';
import type { Inventory } from '../../model/inventory.js';
import { atConfig } from '../../model/problem.js';
import { changesSince } from '../../model/staleness.js';

/** The files that outdate `run`, each with what happened to it. */
export function outdatingChanges(
  run: Run,
  inventory: Inventory,
  isGenerated: (file: string) => boolean,
): Map<string, string> {
  if (run.importedFrom) return new Map();
  const changes = new Map<string, string>(changesSince(run, inventory));
  const specs = new Set(run.executions.map(({ file }) => file));
  if (run.configFile) specs.add(atConfig(inventory).file);
  // Results count only for the text that gave them, so "generated" never covers a spec or the config.
  for (const file of changes.keys()) if (!specs.has(file) && isGenerated(file)) changes.delete(file);
  for (const file of specs) if (!Object.hasOwn(run.sources, file)) changes.set(file, 'has no hash in the evidence');
  return changes;
}
