import { isBuiltin } from 'node:module';
import path from 'node:path';
import { memoize } from '../../model/collections.js';
import { ancestors, isInstalled } from '../../model/paths.js';
import { isOlderThan } from '../../model/versions.js';
import type { SourceTree } from '../source-tree.js';
import { createManifests } from './manifests.js';
import { createNodeResolution } from './node-resolution.js';
import type { LocalImport, ProjectResolver, Via } from './resolver-types.js';
import { applyMapping, loadPathMappings } from './tsconfig.js';

const RELATIVE = /^\.\.?(\/|$)/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;
/** These are never the project's own source, even when they are linked in from a checkout. */
const TOOLS = /^(leafproof|playwright|playwright-core|@playwright\/[^/]+)$/;

const SOURCE_EXTENSIONS: Record<string, string[]> = {
  '.js': ['.jsx', '.ts', '.tsx'],
  '.jsx': ['.tsx'],
  '.cjs': ['.cts'],
  '.mjs': ['.mts'],
};
const IMPLIED_EXTENSIONS = ['.js', '.ts', '.jsx', '.tsx', '.cjs', '.mjs', '.cts', '.mts'];

/** `options.tsconfig` is the absolute path of the one tsconfig that applies to every file. */
export function createResolver(tree: SourceTree, options: { tsconfig?: string } = {}): ProjectResolver {
  const manifests = createManifests(tree);
  const resolveAsNode = createNodeResolution(tree, manifests);
  const kind = memoize((file) => tree.kind(file));
  const mappingsOf = memoize((tsconfig) => loadPathMappings(tree, manifests, tsconfig));
  const tsconfigFor = memoize(
    (folder) =>
      options.tsconfig ??
      ancestors(folder)
        .flatMap((above) => [path.join(above, 'tsconfig.json'), path.join(above, 'jsconfig.json')])
        .find(kind),
  );

  function findFile(target: string): string | undefined {
    const extension = path.extname(target);
    const stem = target.slice(0, target.length - extension.length);
    const others =
      SOURCE_EXTENSIONS[extension]?.map((other) => stem + other) ?? IMPLIED_EXTENSIONS.map((other) => target + other);
    return [target, ...others].find((file) => kind(file) === 'file');
  }

  function findMapped(target: string): string | undefined {
    const file = findFile(target);
    if (file || kind(target) !== 'directory') return file;
    const main = manifests.at(target)?.main;
    const mainFile = typeof main === 'string' ? findFile(path.resolve(target, main)) : undefined;
    return mainFile ?? findFile(path.join(target, 'index'));
  }

  function findByPath(target: string): string | undefined {
    // A folder with a package.json is left to Node.
    return findFile(target) ?? (manifests.at(target) ? undefined : findFile(path.join(target, 'index')));
  }

  /** Of several path targets that exist, Playwright before 1.65 takes the last. */
  function chooseTarget(files: string[], folder: string): string | undefined {
    const manifest = files.length > 1 && resolveAsNode('@playwright/test/package.json', folder, 'require');
    const version = manifest && manifests.at(path.dirname(manifest))?.version;
    return files.at(typeof version === 'string' && isOlderThan(version, 65) ? -1 : 0);
  }

  /** What Playwright's own hook makes of a specifier, before Node sees it. */
  function resolveAsPlaywright(specifier: string, importer: string): LocalImport | undefined {
    if (isInstalled(importer)) return undefined;
    const folder = path.dirname(importer);
    const tsconfig = RELATIVE.test(specifier) ? undefined : tsconfigFor(folder);
    for (const mapping of tsconfig ? mappingsOf(tsconfig) : []) {
      const file =
        (mapping.allowJs || isTypeScript(importer)) &&
        applyMapping(mapping, specifier, findMapped, (files) => chooseTarget(files, folder));
      if (file) return { file, mappedBy: tsconfig };
    }
    const file = isPath(specifier) && findByPath(path.resolve(folder, specifier));
    return file ? { file } : undefined;
  }

  function mayBeLocal(specifier: string, folder: string): boolean {
    if (isPath(specifier) || specifier.startsWith('#')) return true;
    const name = PACKAGE_NAME.exec(specifier)?.[0];
    if (!name || TOOLS.test(name)) return false;
    if (manifests.nearest(folder)?.name === name) return true;
    const installed = ancestors(folder)
      .map((above) => path.join(above, 'node_modules', name))
      .find(kind);
    return installed !== undefined && !isInstalled(tree.realPath(installed));
  }

  function locate(specifier: string, importer: string, via: Via, localOnly: boolean): LocalImport | undefined {
    if (isBuiltin(specifier)) return undefined;
    const folder = path.dirname(importer);
    const hooked = resolveAsPlaywright(specifier, importer);
    if (!hooked && localOnly && !mayBeLocal(specifier, folder)) return undefined;
    const found = hooked?.file ?? resolveAsNode(specifier, folder, via);
    const file = found && tree.realPath(found);
    return file && !(localOnly && isInstalled(file)) ? { ...hooked, file } : undefined;
  }

  const located = new Map<string, LocalImport | undefined>();
  function locateOnce(specifier: string, importer: string, via: Via, localOnly: boolean): LocalImport | undefined {
    const key = `${localOnly} ${via} ${isTypeScript(importer)} ${path.dirname(importer)}\0${specifier}`;
    if (!located.has(key)) located.set(key, locate(specifier, importer, via, localOnly));
    return located.get(key);
  }

  return {
    resolve: (specifier, importer, via) => locateOnce(specifier, importer, via, false)?.file,
    resolveLocal: (specifier, importer, via) => locateOnce(specifier, importer, via, true),
    isEsm: (file) =>
      /\.m[jt]s$/.test(file) || (!/\.c[jt]s$/.test(file) && manifests.nearest(path.dirname(file))?.type === 'module'),
  };
}

function isPath(specifier: string): boolean {
  return RELATIVE.test(specifier) || path.isAbsolute(specifier);
}

/** Playwright maps paths in `.mts` and `.cts` files only under `allowJs`, as it does in JavaScript. */
function isTypeScript(file: string): boolean {
  return /\.tsx?$/.test(file);
}
