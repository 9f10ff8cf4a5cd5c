import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { FullConfig, FullProject } from '@playwright/test/reporter';
import { holds, relativePath, toPosix } from '../model/paths.js';
import type { FilePattern, ProjectRules, Regex, Rules } from '../model/rules.js';

/** Gives paths from the config's folder. Where that is reached through a link, Playwright mixes both spellings. */
export function pathsFrom(configDir: string): (file: string) => string {
  const real = fs.realpathSync(configDir);
  const climbs = (file: string): number => file.split('../').length;
  return (file) => {
    const asGiven = relativePath(configDir, file);
    const fromReal = real === configDir ? asGiven : relativePath(real, file);
    return climbs(fromReal) < climbs(asGiven) ? fromReal : asGiven;
  };
}

interface UserProject {
  testDir?: string;
  repeatEach?: number;
  respectGitIgnore?: boolean;
  default?: boolean;
  ignoreSnapshots?: boolean;
  expect?: Record<string, Record<string, unknown> | undefined>;
}

/** The config as it was written. FullConfig hides some fields, and overwrites others from the command line. */
export interface UserConfig extends UserProject {
  projects?: UserProject[];
  tsconfig?: string;
  updateSnapshots?: string;
  globalSetup?: string | string[];
  globalTeardown?: string | string[];
}

// The CommonJS build would turn a plain import() into require(), which cannot find an ES module's instance.
const importModule = new Function('url', 'return import(url)') as (url: string) => Promise<unknown>;

/** Playwright has loaded the config in this process, so this takes it from the module cache and runs nothing. */
export async function userConfigOf({ configFile }: FullConfig): Promise<UserConfig> {
  if (!configFile) return {};
  const require = createRequire(configFile);
  const exported =
    require.cache[require.resolve(configFile)]?.exports ?? (await importModule(pathToFileURL(configFile).href));
  return (await (exported?.default ?? exported)) as UserConfig;
}

/** Names may repeat or be empty, so each gets the counter that Playwright's own reports give it. */
export function projectIds(projects: { name: string }[]): string[] {
  const ids: string[] = [];
  for (const { name } of projects) {
    let id = name;
    for (let counter = 1; ids.includes(id); counter++) id = `${name}${counter}`;
    ids.push(id);
  }
  return ids;
}

function listOf<T>(value: T | T[] | null | undefined): T[] {
  return value === null || value === undefined ? [] : Array.isArray(value) ? value : [value];
}

function regexOf({ source, flags }: RegExp): Regex {
  return { regex: source, flags };
}

/** Only these are recorded, since the rest of `use` may hold secrets. */
const EMULATED = [
  'channel',
  'isMobile',
  'hasTouch',
  'viewport',
  'locale',
  'timezoneId',
  'colorScheme',
  'javaScriptEnabled',
];

function emulationOf({ use }: FullProject): ProjectRules['emulates'] {
  const browser = use.browserName ?? use.defaultBrowserType;
  const options = [...Object.entries(use).filter(([name]) => EMULATED.includes(name)), ['browserName', browser]];
  const given = options.map(([name, value]) => [name, JSON.stringify(value)]).filter(([, value]) => value);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function tolerancesOf(expect: UserProject['expect']): ProjectRules['tolerances'] {
  const given = ['toHaveScreenshot', 'toMatchSnapshot'].flatMap((matcher) => {
    const numbers = Object.entries(expect?.[matcher] ?? {}).filter(([, value]) => Number.isFinite(value));
    return numbers.length > 0 ? [[matcher, Object.fromEntries(numbers)]] : [];
  });
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function projectRules(project: FullProject, id: string, own: UserProject, user: UserConfig, dir: string): ProjectRules {
  const relative = pathsFrom(dir);
  // An absolute glob would not match in another machine's checkout.
  const patternOf = (pattern: string | RegExp): FilePattern => {
    if (typeof pattern !== 'string') return regexOf(pattern);
    const base = [dir, project.testDir].find((folder) => pattern.startsWith(`${toPosix(folder)}/`));
    if (!base) return { glob: pattern };
    return { glob: path.posix.join(relative(base), pattern.slice(base.length + 1)), anchored: true };
  };
  const ignores = own.ignoreSnapshots ?? user.ignoreSnapshots;
  const updates = !ignores && /^(all|changed)$/.test(user.updateSnapshots ?? '');
  const grep = listOf(project.grep).map(regexOf);
  const [tolerances, emulates] = [tolerancesOf(own.expect ?? user.expect), emulationOf(project)];
  return {
    id,
    name: project.name,
    testDir: relative(project.testDir),
    testMatch: listOf(project.testMatch).map(patternOf),
    testIgnore: listOf(project.testIgnore).map(patternOf),
    grep: grep.some(({ regex }) => regex === '.*') ? [] : grep,
    grepInvert: listOf(project.grepInvert).map(regexOf),
    dependencies: project.dependencies,
    ...(project.teardown && { teardown: project.teardown }),
    repeatEach: own.repeatEach ?? user.repeatEach ?? 1,
    ...((ignores || updates) && { ignoresSnapshots: true }),
    ...(updates && { updatesSnapshots: true }),
    ...(tolerances && { tolerances }),
    ...(emulates && { emulates }),
    default: Boolean(own.default ?? true),
    respectGitIgnore: Boolean(own.respectGitIgnore ?? user.respectGitIgnore ?? !(own.testDir || user.testDir)),
  };
}

export function rulesOf(config: FullConfig, user: UserConfig, configDir: string): Rules {
  const ids = projectIds(config.projects);
  // Older versions ignore `default: false` and run the project.
  const knowsDefault = 'filteredProjects' in config;
  const relative = pathsFrom(configDir);
  // Playwright tries a script as a path from the config first, then as a module.
  const resolve = (script: string): string => {
    const file = path.resolve(configDir, script);
    return relative(createRequire(path.join(configDir, 'config')).resolve(fs.existsSync(file) ? file : script));
  };
  return {
    playwrightVersion: config.version,
    configFile: config.configFile ? path.basename(config.configFile) : null,
    rootDir: relative(config.rootDir),
    tags: config.tags ?? [],
    ...(user.tsconfig && { tsconfig: relative(path.resolve(configDir, user.tsconfig)) }),
    globalScripts: [...listOf(user.globalSetup), ...listOf(user.globalTeardown)].map(resolve),
    projects: config.projects.map((project, index) => {
      const rules = projectRules(project, ids[index] ?? '', user.projects?.[index] ?? {}, user, configDir);
      return knowsDefault ? rules : { ...rules, default: true };
    }),
  };
}

const REPORT_FOLDERS = ['playwright-report', 'blob-report'];

/** The files and folders that Playwright and its reporters write. Some projects commit them; none is source. */
export function outputsOf(config: FullConfig, configDir: string): string[] {
  const named = config.reporter.flatMap(([, options]) => [
    options?.outputFile,
    options?.outputFolder,
    options?.outputDir,
  ]);
  const outputs = [...config.projects.map(({ outputDir }) => outputDir), ...REPORT_FOLDERS, ...named]
    .filter((output) => typeof output === 'string')
    .map((output) => path.resolve(configDir, output));
  // A reporter may be told to write into the project's own folder.
  return [...new Set(outputs)].filter((output) => !holds(output, configDir));
}
