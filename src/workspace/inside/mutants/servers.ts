// Starts the config's servers again, the way Playwright started them.
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PlaywrightTestConfig } from '@playwright/test';
import { type ChildProcess, isRunning, type Spawned } from '../../../host/process/respawn.js';
import { endTree } from '../../../host/process/tree.js';

export type ServerConfig = Exclude<NonNullable<PlaywrightTestConfig['webServer']>, unknown[]>;

const POLL_MS = 20;
const START_MARGIN_MS = 5_000;

function answers({ url, port, ignoreHTTPSErrors }: ServerConfig, timeout: number): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (isUp: boolean): void => {
      connection.destroy();
      resolve(isUp);
    };
    const options = { agent: false, timeout, rejectUnauthorized: !ignoreHTTPSErrors };
    // Playwright takes a 404 from the root for an answer too, if /index.html is there.
    const connection: net.Socket | http.ClientRequest = url
      ? (url.startsWith('https') ? https : http).get(url, options, ({ statusCode = 0 }) => settle(statusCode <= 404))
      : net.connect({ port: port ?? 0, timeout }, () => settle(true));
    for (const event of ['error', 'timeout']) connection.on(event, () => settle(false));
  });
}

async function isReadyBy(deadline: number, child: ChildProcess, config: ServerConfig): Promise<boolean> {
  const { url, port, wait } = config;
  if (!url && !port && !wait) return true;
  const printed = { stdout: '', stderr: '' };
  const streams = (['stdout', 'stderr'] as const).filter((stream) => wait?.[stream]);
  for (const stream of streams) child[stream]?.on('data', (chunk) => (printed[stream] += chunk));
  for (; isRunning(child) && Date.now() < deadline; await sleep(POLL_MS)) {
    if (streams.some((stream) => printed[stream].search(wait?.[stream] ?? '') >= 0)) return true;
    if ((url || port) && (await answers(config, Math.max(1, deadline - Date.now())))) return true;
  }
  return false;
}

export class Servers {
  private servers: (Spawned & { config: ServerConfig })[] = [];
  private readonly createdAt = Date.now();
  private startLimitMs = 0;

  constructor(private readonly configs: ServerConfig[]) {}

  learnFrom(spawned: Spawned): void {
    const line = spawned.args.at(-1);
    const config = this.configs.find(({ command }) => line === command || line === `"${command}"`);
    if (config) this.servers.push({ ...spawned, config });
  }

  /** Call it once they are up. A command that has ended by then left its work to a daemon, which is left alone. */
  settle(): void {
    this.servers = this.servers.filter(({ child }) => isRunning(child));
    this.startLimitMs = 3 * (Date.now() - this.createdAt) + START_MARGIN_MS;
  }

  get isDown(): boolean {
    return this.servers.some(({ child }) => !isRunning(child));
  }

  /** False if one did not come up. */
  async restart(): Promise<boolean> {
    await this.stop();
    const deadline = Date.now() + this.startLimitMs;
    for (const server of this.servers) {
      server.child = server.again();
      if (!(await isReadyBy(deadline, server.child, server.config))) return false;
    }
    return true;
  }

  async stop(): Promise<void> {
    // No process has this mark, so only the group is ended.
    await Promise.all(this.servers.map(({ child }) => endTree('none', child.pid)));
  }
}
