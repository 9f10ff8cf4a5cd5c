import { extractScope } from '../checks/scope.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printJson } from './print.js';

export async function scopeCommand(invocation: Invocation): Promise<number> {
  const { flags, progress } = invocation;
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
