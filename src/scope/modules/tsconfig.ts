import { createRequire } from 'node:module';
import path from 'node:path';
import type { SourceTree } from '../source-tree.js';
import type { Manifests } from './manifests.js';

/** What one tsconfig says about specifiers. */
interface PathMapping {
  allowJs: boolean;
  /** The folder that targets are relative to. */
  base: string;
  patterns: [pattern: string, targets: string[]][];
}

interface Options {
  allowJs?: boolean;
  baseUrl?: string;
  paths?: { folder: string; patterns: PathMapping['patterns'] };
}

interface TsconfigJson {
  extends?: unknown;
  references?: ({ path?: unknown } | null)[];
  compilerOptions?: { allowJs?: unknown; baseUrl?: unknown; paths?: unknown };
}

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** Playwright refuses to run with a tsconfig that does not parse, and says so itself. */
function parse(text: string | undefined): TsconfigJson {
  if (text === undefined) return {};
  const json5: typeof import('json5') = createRequire(import.meta.url)('json5');
  try {
    return { ...json5.parse(text) };
  } catch {
    return {};
  }
}

function ownOptions(file: string, { compilerOptions }: TsconfigJson): Options {
  const { allowJs, baseUrl, paths } = compilerOptions ?? {};
  const folder = path.dirname(file);
  const options: Options = {};
  if (allowJs !== undefined) options.allowJs = Boolean(allowJs);
  if (typeof baseUrl === 'string') options.baseUrl = path.resolve(folder, baseUrl);
  if (paths !== undefined)
    options.paths = { folder, patterns: Object.entries(paths ?? {}).map(([key, value]) => [key, strings(value)]) };
  return options;
}

function toMapping({ allowJs = false, baseUrl, paths }: Options): PathMapping {
  const patterns = [...(paths?.patterns ?? [])];
  if (baseUrl) patterns.push(['*', ['*']]);
  return { allowJs, base: baseUrl ?? paths?.folder ?? '', patterns };
}

/** The mappings of a tsconfig and then of its references. Like Playwright, it disregards `include` and `files`. */
export function loadPathMappings(tree: SourceTree, manifests: Manifests, tsconfig: string): PathMapping[] {
  const loaded = new Map<string, Options>();
  const references: Options[] = [];

  function locate(name: string, folder: string): string {
    const withExtension = name.endsWith('.json') ? name : `${name}.json`;
    const beside = path.resolve(folder, withExtension);
    if (name.startsWith('.') || path.isAbsolute(name)) return beside;
    const packageFolder = path.join(folder, 'node_modules', name);
    const inPackage = [...strings(manifests.at(packageFolder)?.tsconfig), 'tsconfig.json'];
    const candidates = [
      beside,
      path.join(folder, 'node_modules', withExtension),
      ...inPackage.map((file) => path.resolve(packageFolder, file)),
    ];
    return candidates.find((file) => tree.kind(file)) ?? beside;
  }

  function load(file: string): Options {
    const known = loaded.get(file);
    if (known) return known;
    const options: Options = {};
    loaded.set(file, options);
    const json = parse(tree.readText(file));
    const loadNamed = (name: string): Options => load(locate(name, path.dirname(file)));
    Object.assign(options, ...strings(json.extends).map(loadNamed), ownOptions(file, json));
    for (const name of strings([json.references].flat().map((reference) => reference?.path)))
      references.push(loadNamed(name));
    if (path.basename(file) === 'jsconfig.json') options.allowJs ??= true;
    return options;
  }

  const root = load(tsconfig);
  return [root, ...references].map(toMapping);
}

/** The file that `choose` picks of those that `find` gives, for the pattern with the longest prefix that has any. */
export function applyMapping(
  { base, patterns }: PathMapping,
  specifier: string,
  find: (target: string) => string | undefined,
  choose: (files: string[]) => string | undefined,
): string | undefined {
  let best: { prefixLength: number; file: string } | undefined;
  for (const [pattern, targets] of patterns) {
    const [prefix = '', suffix] = pattern.split('*');
    const matches =
      suffix === undefined ? specifier === pattern : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    if (!matches || prefix.length <= (best?.prefixLength ?? -1)) continue;
    const wildcard =
      suffix === undefined ? specifier : specifier.slice(prefix.length, specifier.length - suffix.length);
    const file = choose(targets.flatMap((target) => find(path.resolve(base, target.replace('*', wildcard))) ?? []));
    if (file) best = { prefixLength: prefix.length, file };
  }
  return best?.file;
}
