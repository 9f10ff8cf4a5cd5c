import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { ownFile } from '../../host/own-file.js';
import { LeafproofError } from '../../model/errors.js';
import type { Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import type { Mutant } from '../../model/mutants.js';
import { relativePath } from '../../model/paths.js';
import { supportOf } from '../../model/projects.js';
import { runBuild } from '../build.js';
import { Channel, FOLDER_VARIABLE, type LogEntry, type RunnableTest } from '../inside/mutants/protocol.js';
import { evidenceOf } from '../run/evidence.js';
import { execute } from '../run/execute.js';
import { planRun, type TestRequest, type TestResults } from '../run/plan.js';
import type { Workspace } from '../workspace.js';
import { Judge } from './judge.js';
import { learn } from './reach.js';
import { createTrials, type TrialRunner } from './trials.js';

export interface MutantRequest extends Pick<TestRequest, 'inventory' | 'leaves' | 'projects'> {
  /** Picks the mutants to run, given the tests that reach each. It is not called if the unmutated run fails. */
  choose(reach: Map<string, Leaf[]>): Mutant[] | Promise<Mutant[]>;
  /** Hears of each outcome as soon as it is known. */
  onOutcome?(mutant: Mutant, outcome: MutantOutcome): void;
  onProgress?(message: string): void;
}

export interface MutantOutcome {
  noticedBy?: Leaf;
  /** The tests that executed it and passed. */
  ranBy: Leaf[];
  reason?: string;
}

export interface MutantRun {
  /** The run without any mutant. */
  baseline: TestResults;
  /** Whether any instrumented code was loaded. */
  isLoaded: boolean;
  /** By mutant id, as `outcomes` is. A mutant that runs at start-up is reached by every test. */
  reach: Map<string, Leaf[]>;
  outcomes: Map<string, MutantOutcome>;
}

function progressOf(done: number, total: number, since: number): string {
  const seconds = Math.ceil((((Date.now() - since) / done) * (total - done)) / 1000);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `Ran ${done} of ${total} mutants${done < total ? `, about ${left} left` : ''}`;
}

/** Learns from the unmutated run and tries the mutants, while Playwright's runner waits at the end of `socket`. */
async function tryMutants(
  workspace: Workspace,
  { inventory, choose, onOutcome, onProgress }: MutantRequest,
  { socket, channel, built }: { socket: net.Socket; channel: Channel; built: LogEntry[] },
  run: MutantRun,
): Promise<void> {
  const lines = readline.createInterface(socket)[Symbol.asyncIterator]();
  const hear = async <T>(): Promise<T> => {
    const { done, value } = await lines.next();
    workspace.project.signal?.throwIfAborted();
    if (done) throw new LeafproofError('playwright', 'Playwright ended before every mutant was run.');
    return JSON.parse(value);
  };
  const tests = await hear<RunnableTest[]>();
  const learned = learn(built, channel.take(), tests);
  const byTitle = new Map(inventory.leaves.map((leaf) => [titleKey(leaf), leaf]));
  const leafOf = ({ file, titlePath }: RunnableTest): Leaf => {
    const place = { file: relativePath(workspace.project.root, file), titlePath };
    return byTitle.get(titleKey(place)) ?? { ...place, line: 1, column: 1, projects: [], tags: [] };
  };
  const leaves = new Map(tests.map((test) => [test.id, leafOf(test)]));
  const leavesOf = (ids: Iterable<string>): Leaf[] => [...new Set([...ids].flatMap((id) => leaves.get(id) ?? []))];
  run.isLoaded = learned.isLoaded;
  for (const [id, reach] of learned.reach)
    run.reach.set(id, leavesOf(reach.stages.size > 0 ? leaves.keys() : reach.tests));
  if (learned.hasFailures || !learned.isLoaded) return;

  const runner: TrialRunner = {
    channel,
    ask(request) {
      socket.write(`${JSON.stringify(request)}\n`);
      return hear();
    },
    rebuild: async () => !(await runBuild(workspace)),
  };
  const mutants = (await choose(run.reach)).filter(({ id }) => run.reach.has(id));
  const trial = createTrials(runner, tests, learned);
  const since = Date.now();
  await new Judge(trial, tests, learned).judgeAll(mutants, (mutant, { noticedBy, ranBy, reason }) => {
    const outcome = { noticedBy: noticedBy && leafOf(noticedBy), ranBy: leavesOf(ranBy.map(({ id }) => id)), reason };
    run.outcomes.set(mutant.id, outcome);
    onOutcome?.(mutant, outcome);
    onProgress?.(progressOf(run.outcomes.size, mutants.length, since));
  });
  // Teardown projects and the global teardown are still to come, and must find the product as it is.
  await trial({ tests: [] });
}

/** Builds the instrumented version that the workspace shows, runs the tests once, and then with each chosen mutant. */
export async function runMutants(workspace: Workspace, request: MutantRequest): Promise<MutantRun> {
  const baseline: TestResults = { evidence: [], problems: [], notes: workspace.notes };
  const run: MutantRun = { baseline, isLoaded: false, reach: new Map(), outcomes: new Map() };
  const { inventory, leaves, projects, onProgress } = request;
  const { project } = workspace;
  const plan = await planRun(project, { inventory, leaves, projects });
  if (plan.activation.activated.length === 0) return run;

  const folder = fs.mkdtempSync(path.join(workspace.scratch, 'mutants-'));
  const channel = new Channel(folder);
  const server = net.createServer({ noDelay: true });
  const preload = `--require ${JSON.stringify(ownFile('dist/inside/mutant-preload.cjs'))}`;
  const env = {
    ...project.env,
    NODE_OPTIONS: `${preload} ${project.env?.NODE_OPTIONS ?? ''}`.trim(),
    [FOLDER_VARIABLE]: folder,
    // Spares each failure a snapshot of its page.
    PLAYWRIGHT_NO_COPY_PROMPT: '1',
    // Playwright would give up on the worker whose end it is kept waiting for.
    PWTEST_CHILD_PROCESS_TIMEOUT: String(2 ** 30),
  };
  workspace.project = { ...project, env };
  workspace.isUsed = true;
  try {
    channel.set({ isLearning: true });
    const failure = await runBuild(workspace);
    if (failure) return { ...run, baseline: { ...baseline, problems: [failure] } };
    const built = channel.take();

    let trying: Promise<void> | undefined;
    server.once('connection', (socket) => {
      socket.on('error', () => {});
      project.signal?.addEventListener('abort', () => socket.end());
      trying = tryMutants(workspace, request, { socket, channel, built }, run).finally(() => socket.end());
      // Its failure is thrown below, once Playwright has ended.
      trying.catch(() => {});
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as net.AddressInfo;
    const ids = supportOf(plan.projects, inventory.rules);
    const support = inventory.rules.projects.filter(({ id }) => ids.has(id)).map(({ name }) => name);
    onProgress?.('Running the tests without mutants');
    const result = await execute(workspace, { ...plan, mutants: { port, support } });
    await trying;
    // What a mutant wrote says nothing of the unmutated run.
    baseline.evidence = evidenceOf(workspace, plan, {
      ...result,
      changed: run.outcomes.size > 0 ? [] : result.changed,
    });
    return run;
  } finally {
    workspace.project = project;
    server.close();
    channel.close();
  }
}
