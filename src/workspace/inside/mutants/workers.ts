// Runs any test again, in a worker like the one that Playwright first ran it in. No public API does that.
import { type ChildProcess, isRunning, type Spawned } from '../../../host/process/respawn.js';
import type { WorkerMessage } from './follow-tests.js';

/** How Playwright ran a test: the worker, its first message, and the message that named the test. */
interface Recipe {
  worker: Spawned;
  init: WorkerMessage;
  job: NonNullable<WorkerMessage['params']>;
}

const STOP_MS = 10_000;

/** The first message that `isWanted` picks. Undefined if the worker ends before it. */
function messageFrom(
  child: ChildProcess,
  isWanted: (message: WorkerMessage) => boolean,
): Promise<WorkerMessage | undefined> {
  return new Promise((resolve) => {
    const settle = (message?: WorkerMessage): void => {
      child.off('message', onMessage).off('exit', onExit);
      resolve(message);
    };
    const onMessage = (message: WorkerMessage): unknown => isWanted(message) && settle(message);
    const onExit = (): void => settle();
    child.on('message', onMessage).on('exit', onExit);
  });
}

export class Workers {
  private readonly recipes = new Map<string, Recipe>();
  private live?: { child: ChildProcess; kind: string };

  /** Notes what Playwright tells a worker of its own. */
  learnFrom(worker: Spawned): void {
    const send = worker.child.send.bind(worker.child);
    let init: WorkerMessage;
    worker.child.send = (message: WorkerMessage): boolean => {
      const job = message.params;
      init ??= message;
      if (job?.method === 'runTestGroup')
        for (const { testId } of job.params.entries ?? []) this.recipes.set(testId, { worker, init, job });
      return send(message);
    };
  }

  /** Runs tests of one file in a worker of their `kind`. False if it crashed, hung or could not load them. */
  async run(ids: string[], kind: string, limitMs: number): Promise<boolean> {
    const recipe = this.recipes.get(ids[0] ?? '');
    if (!recipe) return false;
    const child = await this.workerFor(recipe, kind);
    const entries = ids.flatMap((id) => this.recipes.get(id)?.job.params.entries?.find(({ testId }) => testId === id));
    // A worker in an endless loop cannot time its own test out.
    const timer = setTimeout(() => child.kill('SIGKILL'), limitMs);
    child.send({ method: '__dispatch__', params: { ...recipe.job, params: { ...recipe.job.params, entries } } });
    const done = isRunning(child) && (await messageFrom(child, ({ params }) => params?.method === 'done'));
    clearTimeout(timer);
    const result = done ? done.params?.params : undefined;
    const isComplete = result?.fatalErrors?.length === 0 && !result.fatalUnknownTestIds;
    if (!isComplete || result.isSpent || result.stoppedDueToUnhandledErrorInTestFail) await this.stop();
    return isComplete;
  }

  async stop(): Promise<void> {
    const child = this.live?.child;
    this.live = undefined;
    if (!child || !isRunning(child)) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
    const exit = new Promise((resolve) => child.once('exit', resolve));
    child.send({ method: '__stop__' });
    await exit;
    clearTimeout(timer);
  }

  /** Only one lives at a time, since a worker's fixtures may hold a port or an account. */
  private async workerFor({ worker, init }: Recipe, kind: string): Promise<ChildProcess> {
    if (this.live?.kind === kind && isRunning(this.live.child)) return this.live.child;
    await this.stop();
    const child = worker.again();
    this.live = { child, kind };
    await messageFrom(child, ({ method }) => method === 'ready');
    child.send(init);
    return child;
  }
}
