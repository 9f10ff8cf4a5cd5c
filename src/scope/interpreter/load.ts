import type { Constants } from '../../model/lanes.js';
import { createGlobals, createProcess } from './builtins/globals.js';
import { LoadedTooLate, Loader, type LoadPlan } from './modules/loader.js';
import type { Source } from './modules/sources.js';
import { Registry } from './playwright/registry.js';
import { Budget } from './runtime/budget.js';
import { isStackOverflow, LimitExceeded, TooLarge } from './runtime/limits.js';
import { DryRun } from './runtime/run.js';
import { Obj, Thrown } from './runtime/values.js';

interface Load {
  run: DryRun;
  /** Why loading stopped early. The registry holds what came before. */
  failure?: string;
  /** The failure is that it passed a limit. */
  isCutShort: boolean;
}

/** The reason to show for an error that ends a load. Errors of the machine, such as an unreadable file, go on. */
export function describeFailure(error: unknown): string {
  if (error instanceof Thrown) {
    const message = error.reason ?? (error.value instanceof Obj ? error.value.props.get('message') : error.value);
    return `loading throws here${typeof message === 'string' ? `: ${message.slice(0, 200)}` : ''}`;
  }
  const beyond = 'this file is beyond the limits of static reading';
  if (error instanceof LimitExceeded)
    return `${beyond}: ${error instanceof TooLarge ? 'it builds ' : ''}${error.message}`;
  if (isStackOverflow(error)) return `${beyond}: it nests too deeply`;
  throw error;
}

/** Simulates Playwright's loading of one file. */
export function load(source: Source, plan: LoadPlan, env?: Constants): Load {
  const run = new DryRun({ node: source.program, source }, new Budget(plan.rationing.allowance), (self) => {
    const process = createProcess(env);
    const loader = new Loader(self, source, process, plan);
    return { registry: new Registry(self, plan.traces), loader, globals: createGlobals(process) };
  });
  try {
    run.loader.execute(source);
    return { run, isCutShort: false };
  } catch (error) {
    if (error instanceof LoadedTooLate) return load(source, { ...plan, eager: true }, env);
    const failure = describeFailure(error);
    if (error instanceof Thrown) {
      run.site = error.site;
      return { run, failure, isCutShort: false };
    }
    run.registry.dropIfRunaway();
    const { filesRead } = run.loader;
    const culprits = plan.rationing.noteOverrun(source.file, filesRead);
    // A stored reading then lasts only as long as the cause of its ration.
    for (const file of culprits) filesRead.add(file);
    const note = culprits.length > 0 ? ' (lower limits apply, since other files passed the full ones)' : '';
    return { run, failure: failure + note, isCutShort: true };
  }
}
