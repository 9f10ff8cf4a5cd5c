import { isBuiltin } from 'node:module';
import { memoize } from '../../model/collections.js';
import { isScript } from '../../model/paths.js';
import { parseWithinLimits } from '../../scope/interpreter/parse.js';
import { isPlaywrightSpecifier } from '../../scope/interpreter/playwright/api.js';
import { scanImports } from '../../scope/modules/import-scan.js';
import type { ProjectResolver } from '../../scope/modules/resolver-types.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { holdsState } from './module-state.js';

const STATELESS_BUILT_IN = /^(node:)?(assert|buffer|crypto|fs|os|path|querystring|url|util)(\/|$)/;

interface ModuleState {
  holdsState: boolean;
  imports: string[];
}

/**
 * Gives a test of whether a spec's scaffolds can leave anything in their worker. Those must fail normally, so that
 * Playwright restarts it; the others can share one worker, which is many times faster.
 */
export function createIsolationCheck(tree: SourceTree, resolver: ProjectResolver): (specFile: string) => boolean {
  const survey = memoize((file): ModuleState => {
    const text = tree.readText(file) ?? '';
    const imports: string[] = [];
    const stateful = { holdsState: true, imports: [] };
    // Imported JSON is an object that any test can change.
    if (!isScript(file) || /\b(require|import)\(\s*[^\s'"]/.test(text)) return stateful;
    for (const { specifier, via } of scanImports(
      text.replace(/\b(import|export) type [^;'"]{0,2000}?from\s*['"][^'"\n]*['"]/g, ''),
      resolver.isEsm(file),
    )) {
      if (isPlaywrightSpecifier(specifier) || STATELESS_BUILT_IN.test(specifier)) continue;
      const local = resolver.resolveLocal(specifier, file, via);
      if (local) imports.push(local.file);
      // A package, or a built-in such as http, may keep state that cannot be seen from here.
      else if (isBuiltin(specifier) || resolver.resolve(specifier, file, via)) return stateful;
    }
    const ast = parseWithinLimits(file, text);
    try {
      return ast ? { holdsState: holdsState(ast), imports } : stateful;
    } catch {
      // Babel refuses to traverse some files that it parses, such as one that declares a name twice.
      return stateful;
    }
  });

  return (specFile) => {
    const reached = new Set([tree.realPath(specFile)]);
    for (const file of reached) {
      const { holdsState, imports } = survey(file);
      if (holdsState) return true;
      for (const imported of imports) reached.add(imported);
    }
    return false;
  };
}
