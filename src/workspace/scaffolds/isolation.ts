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
/** Marking would hide an author's own `test.fail()`, and mislead code that looks at the expected status. */
const MINDS_EXPECTED_STATUS = /(?<!\bassert)\.\s*fail\b|\bexpectedStatus\b/;
const COMPUTED_IMPORT = /\b(require|import)\(\s*[^\s'"]/;
const TYPE_IMPORT = /\b(import|export) type [^;'"]{0,2000}?from\s*['"][^'"\n]*['"]/g;

/**
 * Gives a test of whether a spec's scaffolds must fail normally, so that Playwright restarts their worker. The others
 * are marked as expected failures and share one worker, which is many times faster.
 */
export function createIsolationCheck(tree: SourceTree, resolver: ProjectResolver): (specFile: string) => boolean {
  /** Undefined for a module that itself calls for isolation. */
  const importsOf = memoize((file): string[] | undefined => {
    const text = tree.readText(file) ?? '';
    // Imported JSON is an object that any test can change.
    if (!isScript(file) || COMPUTED_IMPORT.test(text) || MINDS_EXPECTED_STATUS.test(text)) return undefined;
    const imports: string[] = [];
    for (const { specifier, via } of scanImports(text.replace(TYPE_IMPORT, ''), resolver.isEsm(file))) {
      if (isPlaywrightSpecifier(specifier) || STATELESS_BUILT_IN.test(specifier)) continue;
      const local = resolver.resolveLocal(specifier, file, via);
      if (local) imports.push(local.file);
      // A package, or a built-in such as http, may keep state that cannot be seen from here.
      else if (isBuiltin(specifier) || resolver.resolve(specifier, file, via)) return undefined;
    }
    const ast = parseWithinLimits(file, text);
    try {
      return ast && !holdsState(ast) ? imports : undefined;
    } catch {
      // Babel refuses to traverse some files that it parses, such as one that declares a name twice.
      return undefined;
    }
  });

  return (specFile) => {
    const reached = new Set([tree.realPath(specFile)]);
    for (const file of reached) {
      const imports = importsOf(file);
      if (!imports) return true;
      for (const imported of imports) reached.add(imported);
    }
    return false;
  };
}
