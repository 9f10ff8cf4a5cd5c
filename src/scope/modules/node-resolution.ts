import { createRequire } from 'node:module';
import path from 'node:path';
import type { Resolver as EnhancedResolver, FileSystem } from 'enhanced-resolve';
import { memoize } from '../../model/collections.js';
import type { SourceTree } from '../source-tree.js';
import type { Manifests } from './manifests.js';
import type { Via } from './resolver-types.js';

type NodeResolution = (specifier: string, folder: string, via: Via) => string | undefined;

/** Playwright registers its extensions with `require`, after Node's own. */
const EXTENSIONS = ['.js', '.json', '.node', '.ts', '.tsx', '.jsx', '.mjs', '.mts', '.cjs', '.cts'];

type Callback = (error: Error | null, result?: unknown) => void;

function fileSystemOver(tree: SourceTree, manifests: Manifests): FileSystem {
  const absent = Object.assign(new Error('No such file'), { code: 'ENOENT' });
  const answer = (callback: Callback, result: unknown): void => (result ? callback(null, result) : callback(absent));
  // With `symlinks` off, enhanced-resolve calls nothing else. Calling back at once keeps it synchronous.
  return {
    readJson: (file: string, callback: Callback) => answer(callback, manifests.at(path.dirname(file))),
    stat(file: string, callback: Callback) {
      const kind = tree.kind(file);
      answer(callback, kind && { isFile: () => kind === 'file', isDirectory: () => kind === 'directory' });
    },
  } as unknown as FileSystem;
}

/** Node's own algorithm, which Playwright leaves packages to: `exports`, `imports`, self-reference and `main`. */
export function createNodeResolution(tree: SourceTree, manifests: Manifests): NodeResolution {
  const resolverFor = memoize((via): EnhancedResolver => {
    const { ResolverFactory }: typeof import('enhanced-resolve') = createRequire(import.meta.url)('enhanced-resolve');
    return ResolverFactory.createResolver({
      fileSystem: fileSystemOver(tree, manifests),
      conditionNames: ['node', 'module-sync', via],
      extensions: EXTENSIONS,
      symlinks: false,
    });
  });
  return (specifier, folder, via) => {
    const resolver = resolverFor(via);
    try {
      return resolver.resolveSync({}, folder, specifier) || undefined;
    } catch {
      return undefined;
    }
  };
}
