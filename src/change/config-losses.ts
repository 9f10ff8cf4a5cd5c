// Ways in which a config asks for less, though it selects the same tests here.
import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { atConfig, type Problem } from '../model/problem.js';
import type { ProjectRules, Tolerance } from '../model/rules.js';
import { type Side, textIn } from '../scope/inventory.js';
import { writtenPatterns } from '../scope/strays/constant-ignores.js';

type ConfigChange = Pick<Problem, 'kind' | 'cause' | 'detail'>;

/** With Playwright's defaults: no pixel may differ unless a limit is given, and then each given limit applies. */
function limitsOf({ threshold = 0.2, maxDiffPixels, maxDiffPixelRatio }: Tolerance = {}): number[] {
  const isExact = (maxDiffPixels ?? maxDiffPixelRatio ?? 0) === 0 || maxDiffPixelRatio === 0;
  return isExact ? [threshold, 0, 0] : [threshold, maxDiffPixels ?? Infinity, maxDiffPixelRatio ?? 1];
}

function toleranceChanges(old: ProjectRules, now: ProjectRules, before: Side): ConfigChange[] {
  return Object.keys({ ...old.tolerances, ...now.tolerances }).flatMap((matcher): ConfigChange[] => {
    const [was = {}, is = {}] = [old.tolerances?.[matcher], now.tolerances?.[matcher]];
    const limits = limitsOf(was);
    const steps = limitsOf(is).map((limit, index) => Math.sign(limit - (limits[index] ?? 0)));
    const usesMatcher = (file: string): boolean =>
      file !== atConfig(before.inventory).file && !!textIn(before, file)?.includes(matcher);
    if (!steps.includes(1) || !Object.keys(before.inventory.sources).some(usesMatcher)) return [];
    const detail = `the tolerance of ${matcher} went from ${JSON.stringify(was)} to ${JSON.stringify(is)}`;
    return [steps.includes(-1) ? { kind: 'changed-check', detail } : { kind: 'loosened', detail }];
  });
}

function emulationChanges(old: ProjectRules, now: ProjectRules): ConfigChange[] {
  const [was, is] = [old, now].map(
    ({ emulates }): Record<string, string> => ({ browserName: '"chromium"', ...emulates }),
  );
  const swaps = Object.keys({ ...was, ...is })
    .filter((name) => was?.[name] !== is?.[name])
    .map((name) => `${name} went from ${was?.[name] ?? 'the default'} to ${is?.[name] ?? 'the default'}`);
  const cause = 'A project now runs in another browser or device';
  return swaps.length > 0 ? [{ kind: 'changed-check', cause, detail: swaps.join(', ') }] : [];
}

/** Read from the config's syntax, since the environment in which they apply need not be this one. */
function newVaryingRules(before: Side, after: Side): ConfigChange[] {
  const [old, now] = [before, after].map((side) => (option: string) => {
    const {
      tree,
      projectRoot,
      imports = new Map(),
      inventory: { rules, configDir },
    } = side;
    const found = writtenPatterns({ tree, rules, imports, configDir: path.resolve(projectRoot, configDir) }, option);
    // A `grep` or `testMatch` with a condition only around it is that of an optional project.
    if (option === 'grep' || option === 'testMatch') return [...found.doubtful];
    const patterns = [...found.all].filter((each) => found.doubtful.has(each) || !found.certain.has(each));
    return found.varies && patterns.length === 0 ? ['a computed pattern'] : patterns;
  });
  return ['testIgnore', 'grepInvert', 'testMatch', 'grep'].flatMap((option): ConfigChange[] => {
    const patterns = now?.(option) ?? [];
    const known = patterns.length > 0 ? old?.(option) : [];
    const fresh = patterns.filter((pattern) => !known?.includes(pattern));
    const cause = `A new ${option} rule depends on the environment`;
    return fresh.length > 0 ? [{ kind: 'newly-excluded', cause, detail: fresh.join(', ') }] : [];
  });
}

export function configProblems(before: Side, after: Side): Problem[] {
  if (before.inventory.leaves.length + before.inventory.unresolved.length === 0) return [];
  const place = atConfig(after.inventory);
  const changes = after.inventory.rules.projects.flatMap((now) => {
    const old = before.inventory.rules.projects.find(({ id }) => id === now.id);
    const found = old ? [...toleranceChanges(old, now, before), ...emulationChanges(old, now)] : [];
    return found.map((change) => ({ ...change, ...place, projects: [now.id] }));
  });
  const merged = [...groupBy(changes, ({ detail }) => [detail]).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, projects: same.flatMap(({ projects }) => projects) })),
  );
  return [...merged, ...newVaryingRules(before, after).map((change) => ({ ...change, ...place }))];
}
