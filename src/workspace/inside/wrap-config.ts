// Runs in Playwright's runner and in each worker, before any spec.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Playwright from '@playwright/test';
import type { PlaywrightTestConfig, Project, ReporterDescription } from '@playwright/test';
import { toPosix } from '../../model/paths.js';
import { followTests, forMutants } from './mutants/follow-tests.js';
import type { ServerConfig } from './mutants/servers.js';
import { reportNavigations } from './navigations.js';
import type { MutedServers } from './output-reporter.js';
import {
  CONFIGURE_WITHOUT_MODE,
  ITSELF,
  LOADED,
  type ProjectSelection,
  type RunOrders,
  readOrders,
} from './protocol.js';

type PlaywrightTest = typeof Playwright.test;
type ProjectConfig = Project & Pick<PlaywrightTestConfig, 'webServer'>;
type Exported = PlaywrightTestConfig | { default: Exported | Promise<Exported> };

function playwrightOf(configDir: string): typeof Playwright {
  const fromProject = createRequire(path.join(configDir, 'config'));
  try {
    return fromProject('@playwright/test');
  } catch {
    return fromProject('playwright/test');
  }
}

/** Defines the names that the edited specs use. */
function defineSpecGlobals({ configDir, loadLog }: RunOrders): void {
  Object.assign(globalThis, {
    [LOADED](spec: string, isMarked: boolean): void {
      if (isMarked) playwrightOf(configDir).test.fail();
      if (fs.existsSync(loadLog)) fs.appendFileSync(loadLog, `${JSON.stringify(spec)}\n`);
    },
    [CONFIGURE_WITHOUT_MODE](options: Parameters<PlaywrightTest['describe']['configure']>[0]): void {
      playwrightOf(configDir).test.describe.configure(
        options.mode === 'serial' ? { ...options, mode: undefined } : options,
      );
    },
  });
  Object.defineProperty(Function.prototype, ITSELF, {
    configurable: true,
    get(): unknown {
      return this;
    },
  });
}

/** Playwright tries each pattern on each file and test, so it gets a single one that looks its subject up. */
function lookup(has: (subject: string) => boolean): RegExp {
  return Object.assign(/(?!)/, { exec: (subject: string) => (has(subject) ? [subject] : null) });
}

function filtersFor({ files, grep }: ProjectSelection): Project {
  // On Windows, Playwright tries the native path, then the path with `/` or, up to 1.60, its URL.
  const known = new Set(files.flatMap((file) => [file, pathToFileURL(file).href]));
  const byWord = new Map(grep.map(([word, sources]) => [word, sources.map((source) => new RegExp(source))]));
  const isChosen = (subject: string): boolean =>
    subject.split(' ').some((word) => byWord.get(word)?.some((pattern) => pattern.test(subject)));
  return { testMatch: lookup((file) => known.has(file)), testIgnore: [], grep: lookup(isChosen) };
}

/** A server that is already running serves other code. All output is piped, to be shown if one does not start. */
function withOwnServers<T extends ProjectConfig>(project: T): T {
  if (!project.webServer) return project;
  const own = { reuseExistingServer: false, stdout: 'pipe', stderr: 'pipe' };
  const { webServer } = project;
  return {
    ...project,
    webServer: Array.isArray(webServer) ? webServer.map((server) => ({ ...server, ...own })) : { ...webServer, ...own },
  };
}

function serversOf(config: PlaywrightTestConfig): ServerConfig[] {
  const projects: ProjectConfig[] = [config, ...(config.projects ?? [])];
  return projects.flatMap(({ webServer }) => webServer ?? []);
}

function mutedServers(servers: ServerConfig[]): MutedServers {
  const labelOf = ({ name = 'WebServer' }): string => `[${name}] `;
  return {
    stdout: servers.filter(({ stdout }) => stdout !== 'pipe').map(labelOf),
    stderr: servers.filter(({ stderr }) => stderr === 'ignore').map(labelOf),
  };
}

function selectedProjects(projects: ProjectConfig[], { selection, dissolvesSerial }: RunOrders): ProjectConfig[] {
  return selection.map(({ index, chosen }, place) => ({
    ...withOwnServers(projects[index] ?? {}),
    // A project that is listed again must not start its servers again.
    ...(selection.findIndex((each) => each.index === index) < place && { webServer: undefined }),
    ...(chosen && filtersFor(chosen)),
    ...(chosen && dissolvesSerial && { fullyParallel: false }),
  }));
}

/** The user's config, set to run the chosen tests and no others. */
export async function wrapConfig(load: (file: string) => Exported | Promise<Exported>): Promise<PlaywrightTestConfig> {
  const orders = readOrders();
  defineSpecGlobals(orders);
  if (orders.isRed) reportNavigations(playwrightOf(orders.configDir));
  if (orders.mutants) followTests(playwrightOf(orders.configDir));
  let config = orders.userConfig ? await load(orders.userConfig) : {};
  while ('default' in config) config = await config.default;
  const servers = serversOf(config);
  const reporter: ReporterDescription[] = [
    [path.join(orders.dist, 'inside/output-reporter.cjs'), mutedServers(servers)],
  ];
  if (orders.mutants) {
    config = forMutants(config);
    reporter.push([path.join(orders.dist, 'inside/mutant-reporter.cjs'), { servers }]);
  }
  return {
    ...withOwnServers(config),
    projects: selectedProjects(config.projects ?? [], orders),
    globalSetup: [config.globalSetup ?? [], path.join(orders.dist, 'inside/begin-loading.cjs')].flat(),
    reporter,
    forbidOnly: false,
    shard: null,
    build: { ...config.build, external: [...(config.build?.external ?? []), `${toPosix(orders.dist)}/**`] },
  };
}
