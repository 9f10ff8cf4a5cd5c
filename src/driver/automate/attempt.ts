import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError, messageOf } from '../../model/errors.js';
import type { Manifest } from '../../model/manifest.js';
import { relativePath } from '../../model/paths.js';
import { withCopy } from '../../workspace/tree/copy.js';
import { manifestFile, readManifest } from '../agents/manifest.js';
import { insideProject } from '../paths.js';
import { promptFor, type Session, WORKERS, type WorkUnit } from './session.js';

/** What an agent did in its copy. Nothing of it has reached the project. */
export interface AgentWork {
  manifests: (Manifest & { worker: string })[];
  /** By path from the project root. Null is a file that it deleted. */
  files: Map<string, Buffer | null>;
}

export class AgentError extends LeafproofError {
  constructor(
    message: string,
    readonly isTransient = false,
  ) {
    super('agent', message);
  }
}

const MAX_FILE_BYTES = 8 * 2 ** 20;

function bytesAt(folder: string, file: string): Buffer | null {
  const stats = fs.lstatSync(path.join(folder, file), { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${file} is not a plain file of at most 8 MiB`);
  return fs.readFileSync(path.join(folder, file));
}

/** Checks each manifest against the copy's disk. `earlier` are files of this work, which it may list again unchanged. */
function collect(
  root: string,
  cwd: string,
  workers: readonly string[],
  changed: string[],
  earlier: string[],
): AgentWork {
  const files: AgentWork['files'] = new Map(changed.map((file) => [file, bytesAt(cwd, file)]));
  const manifests = workers.map((worker) => {
    const manifest = readManifest(path.join(cwd, manifestFile(worker)), `the ${worker} worker`);
    const listed = manifest.files.map((file) =>
      insideProject(root, insideProject(cwd, file, 'listed file'), 'listed file'),
    );
    for (const file of listed) {
      const [now, old] = [bytesAt(cwd, file), bytesAt(root, file)];
      if (now && old ? !now.equals(old) : now !== old) files.set(file, now);
      else if (!now || !earlier.includes(file))
        throw new Error(`the ${worker} worker lists ${file}, which it did not write`);
    }
    return { ...manifest, worker, files: [...new Set(listed)].sort() };
  });
  return { manifests, files };
}

/** Runs one agent process in a copy of its own. */
export function attempt(session: Session, unit: WorkUnit, signal = session.project.signal): Promise<AgentWork> {
  const { agent, evidence, testDirs, project } = session;
  const { root, config } = project;
  const { worker, files: earlier = [] } = unit;
  const number = evidence.reserveAttempt(worker);
  return withCopy({ projectRoot: root, configDir: config.dir, signal }, async (copy) => {
    const cwd = copy.pathOf(root);
    const prompt = promptFor(session, testDirs, unit, (file) => path.join(cwd, file));
    const changes = await copy.watch();
    const end = evidence.beginAttempt(number, prompt);
    const manifestPath = path.join(cwd, manifestFile(worker));
    const run = await agent.run({
      prompt,
      cwd,
      worker,
      manifestPath,
      team: worker === 'lead',
      mapEnv: copy.envFrom,
      signal,
    });
    if (run.failure) {
      end(run);
      const isTransient = /^environment-(transport|timeout)$/.test(run.failure.class);
      throw new AgentError(`The ${worker} agent failed: ${run.failure.message}`, isTransient);
    }
    const changed = (await changes([])).map((file) => relativePath(root, file));
    try {
      const delivery = collect(root, cwd, worker === 'lead' ? WORKERS : [worker], changed, earlier);
      end(run, delivery.manifests);
      return delivery;
    } catch (error) {
      const message = agent.redact(messageOf(error));
      end({ ...run, failure: { class: 'agent-output', message } });
      throw new AgentError(`The agent's work cannot be used: ${message}`);
    }
  });
}
