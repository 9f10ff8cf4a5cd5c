import { extractScope } from '../checks/scope.js';
import { LeafproofError } from '../model/errors.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printJson, printVerdict } from './print.js';

export async function scopeCommand(invocation: Invocation): Promise<number> {
  const { flags, progress } = invocation;
  if (flags.check) {
    const { checkScope } = await import('../checks/lanes/check-scope.js');
    return printVerdict(await checkScope(optionsOf(invocation)), invocation);
  }
  if (flags.report || !['terminal', 'json'].includes(flags.format))
    throw new LeafproofError(
      'usage',
      'Without --check, scope prints only --format terminal or json, and takes no --report.',
    );
  const inventory = await extractScope(optionsOf(invocation));
  progress.clear();
  if (flags.format === 'json') printJson(inventory);
  else {
    const [{ renderScope }, { screenFor }] = await Promise.all([
      import('../output/scope-listing.js'),
      import('../output/screen.js'),
    ]);
    process.stdout.write(renderScope(inventory, screenFor(process.stdout, flags.projectRoot ?? '.')));
  }
  return 0;
}
