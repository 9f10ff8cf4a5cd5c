import { isBuiltin } from 'node:module';
import { memoize } from '../../model/collections.js';
import { isScript } from '../../model/paths.js';
import { parseWithinLimits } from '../../scope/interpreter/parse.js';
import { isPlaywrightSpecifier } from '../../scope/interpreter/playwright/api.js';
import { scanImports } from '../../scope/modules/import-scan.js';
import type { ProjectResolver } from '../../scope/modules/resolver-types.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { holdsState } from './module-state.js';

const PURE_BUILT_IN = /^(node:)?(assert|buffer|crypto|os|path|querystring|url|util)(\/|$)/;
const FILE_SYSTEM = /^(node:)?fs(\/|$)/;
const NETWORK_CLIENT = /\b(page|context|browser|request|newPage|newContext|fetch|WebSocket)\b/;
/** Marking would hide an author's own `test.fail()`, and mislead code that looks at the expected status. */
const MINDS_EXPECTED_STATUS = /(?<!\bassert)\.\s*fail\b|\bexpectedStatus\b/;
const COMPUTED_IMPORT = /\b(require|import)\(\s*[^\s'"]/;
const TYPE_IMPORT = /\b(import|export) type [^;'"]{0,2000}?from\s*['"][^'"\n]*['"]/g;

/** Where the scaffolds of a spec can leave something for one another. When unsure, they can. */
interface StateChecks {
  /**
   * In memory. They must then fail normally, so that Playwright restarts their worker. Other scaffolds are marked as
   * expected failures and share one worker, which is many times faster.
   */
  needsIsolation(specFile: string): boolean;
  /** On disk or in a server. */
  reachesOutside(specFile: string): boolean;
}

export function createStateChecks(tree: SourceTree, resolver: ProjectResolver): StateChecks {
  const moduleAt = memoize((file) => {
    const text = isScript(file) ? (tree.readText(file) ?? '') : '';
    const local: string[] = [];
    const external: string[] = [];
    for (const { specifier, via } of scanImports(text.replace(TYPE_IMPORT, ''), resolver.isEsm(file))) {
      if (isPlaywrightSpecifier(specifier) || PURE_BUILT_IN.test(specifier)) continue;
      const found = resolver.resolveLocal(specifier, file, via);
      if (found) local.push(found.file);
      else if (isBuiltin(specifier) || resolver.resolve(specifier, file, via)) external.push(specifier);
    }
    return { text, local, external };
  });

  const keepsState = memoize((file): boolean => {
    const { text, external } = moduleAt(file);
    // Imported JSON is an object that any test can change.
    if (!isScript(file) || COMPUTED_IMPORT.test(text) || MINDS_EXPECTED_STATUS.test(text)) return true;
    // A package, or a built-in such as http, may keep state that cannot be seen from here.
    if (!external.every((specifier) => FILE_SYSTEM.test(specifier))) return true;
    const ast = parseWithinLimits(file, text);
    try {
      return !ast || holdsState(ast);
    } catch {
      // Babel refuses to traverse some files that it parses, such as one that declares a name twice.
      return true;
    }
  });

  const leavesProcess = (file: string): boolean => {
    const { text, external } = moduleAt(file);
    return external.length > 0 || COMPUTED_IMPORT.test(text) || NETWORK_CLIENT.test(text);
  };

  const reaches = (holds: (file: string) => boolean, specFile: string): boolean => {
    const reached = new Set([tree.realPath(specFile)]);
    for (const file of reached) {
      if (holds(file)) return true;
      for (const imported of moduleAt(file).local) reached.add(imported);
    }
    return false;
  };
  return {
    needsIsolation: (specFile) => reaches(keepsState, specFile),
    reachesOutside: (specFile) => reaches(leavesProcess, specFile),
  };
}
