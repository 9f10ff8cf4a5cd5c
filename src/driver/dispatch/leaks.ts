import { holdsText, textAddedIn } from '../../host/branches.js';
import type { DispatchContext } from './context.js';

/** Why the commits after `base` up to `tip` must not be published, if they hold a secret that `base` does not. */
export async function leakIn(
  { top, redactor }: DispatchContext,
  base: string,
  tip: string,
): Promise<string | undefined> {
  const names = new Set<string>();
  for (const { name, value } of redactor.secretsIn(await textAddedIn(top, `${base}..${tip}`))) {
    if (!(await holdsText(top, base, value))) names.add(name);
  }
  return names.size > 0 ? `a file or commit message holds the value of ${[...names].join(', ')}` : undefined;
}
