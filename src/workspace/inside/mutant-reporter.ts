// The runner's part in a mutation run. After the last chosen test it keeps Playwright waiting, with its servers up and
// its teardown still to come, and runs whatever leafproof asks for.
import net from 'node:net';
import readline from 'node:readline';
import type { Reporter, Suite, TestCase, TestResult } from '@playwright/test/reporter';
import { type ChildProcess, watchSpawns } from '../../host/process/respawn.js';
import type { RunnableTest, RunnerReply, RunnerRequest } from './mutants/protocol.js';
import { type ServerConfig, Servers } from './mutants/servers.js';
import { Workers } from './mutants/workers.js';
import { readOrders } from './protocol.js';

function suitesAround({ parent }: TestCase | Suite): Suite[] {
  return parent ? [...suitesAround(parent), parent] : [];
}

function workerKind(test?: TestCase): string {
  return (test as { _workerHash?: string } | undefined)?._workerHash ?? '';
}

function runnable(test: TestCase, isSetup: boolean): RunnableTest {
  const suites = suitesAround(test);
  const file = suites.find(({ type }) => type === 'file')?.location?.file ?? '';
  const titles = suites.filter(({ type, title }) => type === 'describe' && title).map(({ title }) => title);
  const serial = suites.find((suite) => (suite as { _parallelMode?: string })._parallelMode === 'serial');
  const batch = `${workerKind(test)} ${file}`;
  const group = `${batch} ${(serial?.allTests()[0] ?? test).id}`;
  return { id: test.id, file, titlePath: [...titles, test.title], isSetup, batch, group };
}

export default class MutantReporter implements Reporter {
  private readonly orders = readOrders().mutants;
  private readonly workers = new Workers();
  private readonly servers: Servers;
  private readonly ran = new Map<string, TestCase>();
  private readonly ownWorkers = new Set<ChildProcess>();
  private readonly heldExits: (() => void)[] = [];
  private awaited?: Set<TestCase>;
  private hasServed = false;
  private hasRestarted = false;

  constructor({ servers }: { servers: ServerConfig[] }) {
    this.servers = new Servers(servers);
    watchSpawns((spawned) => {
      if (!spawned.child.channel) return this.servers.learnFrom(spawned);
      if (!this.awaited) return;
      this.workers.learnFrom(spawned);
      this.holdExitOf(spawned.child);
    });
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(_: unknown, suite: Suite): void {
    this.servers.settle();
    const isAwaited = (test: TestCase): boolean => !this.isSupport(test) && test.expectedStatus !== 'skipped';
    this.awaited = new Set(suite.allTests().filter(isAwaited));
  }

  onTestEnd(test: TestCase, { status }: TestResult): void {
    this.awaited?.delete(test);
    if (status !== 'skipped') this.ran.set(test.id, test);
  }

  /** Playwright stops only the servers that it started itself. */
  async onEnd(): Promise<void> {
    if (this.hasRestarted) await this.servers.stop();
  }

  private isSupport(test: TestCase): boolean {
    return this.orders?.support.includes(test.parent.project()?.name ?? '') ?? false;
  }

  /** Playwright goes on only when it has heard that its workers have ended. */
  private holdExitOf(child: ChildProcess): void {
    const emit: (event: string, ...args: unknown[]) => boolean = child.emit.bind(child);
    this.ownWorkers.add(child);
    child.emit = (event: string, ...args: unknown[]): boolean => {
      if (event === 'exit') this.ownWorkers.delete(child);
      if (event !== 'exit' || this.awaited?.size || this.hasServed) return emit(event, ...args);
      this.heldExits.push(() => emit(event, ...args));
      // leafproof reports a conversation that broke off. A crash here would leave the servers running.
      if (this.ownWorkers.size === 0) this.serve().catch(() => {});
      return true;
    };
  }

  private async answer(request: RunnerRequest): Promise<boolean> {
    if ('run' in request)
      return this.workers.run(request.run, workerKind(this.ran.get(request.run[0] ?? '')), request.limitMs);
    if (request.restart === 'tests') return this.workers.stop().then(() => true);
    this.hasRestarted = true;
    return this.servers.restart();
  }

  private async serve(): Promise<void> {
    this.hasServed = true;
    const socket = net.connect(this.orders?.port ?? 0, '127.0.0.1').setNoDelay();
    const say = (message: RunnerReply | RunnableTest[]): unknown => socket.write(`${JSON.stringify(message)}\n`);
    socket.on('error', () => {}).on('close', () => void this.workers.stop());
    try {
      say([...this.ran.values()].map((test) => runnable(test, this.isSupport(test))));
      for await (const line of readline.createInterface(socket))
        say({ isComplete: await this.answer(JSON.parse(line)), isServerDown: this.servers.isDown });
    } finally {
      socket.destroy();
      await this.workers.stop();
      for (const release of this.heldExits) release();
    }
  }
}
