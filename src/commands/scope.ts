import { extractScope, type ScopeOptions } from '../checks/scope.js';
import { lazyRedact } from '../host/redactor.js';
import { LeafproofError } from '../model/errors.js';
import { screenFor } from '../output/screen.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printJson, printVerdict } from './print.js';

export async function scopeCommand(
  invocation: Invocation<ScopeOptions & OutputFlags & { check?: boolean }>,
): Promise<number> {
  const { flags, progress } = invocation;
  if (flags.check) {
    const { checkScope } = await import('../checks/judge.js');
    return printVerdict(await checkScope(optionsOf(invocation)), invocation);
  }
  if (flags.report || !['terminal', 'json'].includes(flags.format))
    throw new LeafproofError('usage', 'scope prints its list as terminal or json. For other output, add --check.');
  const inventory = await extractScope({ ...optionsOf(invocation), checks: false });
  progress.clear();
  if (flags.format === 'json') printJson(inventory);
  else {
    const { renderScope } = await import('../output/scope-listing.js');
    const folder = flags.projectRoot ?? '.';
    process.stdout.write(renderScope(inventory, screenFor(process.stdout, folder, lazyRedact({ folder }))));
  }
  return 0;
}
