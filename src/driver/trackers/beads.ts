import { z } from 'zod';
import { reading } from '../../host/input-file.js';
import { runProgram } from '../../host/process/programs.js';
import { groupBy } from '../../model/collections.js';
import { LeafproofError } from '../../model/errors.js';
import { checked, parseJson } from '../../model/json.js';
import { workTypeSchema } from '../../model/plan.js';
import { indexById } from '../scheduler.js';
import { ACTOR, type Store, type StoredIssue, type StoredWork } from './work-item.js';

const beadSchema = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  status: z.string(),
  issue_type: z.string().nullish(),
  assignee: z.string().nullish(),
  labels: z.array(z.string()).nullish(),
  dependencies: z.array(z.object({ depends_on_id: z.string(), type: z.string() })).nullish(),
});

type Bead = z.infer<typeof beadSchema>;

function targetsOf({ dependencies }: Bead, ...edges: string[]): string[] {
  return (dependencies ?? []).filter(({ type }) => edges.includes(type)).map(({ depends_on_id }) => depends_on_id);
}

function scenariosOf({ labels }: Bead): string[] {
  return (labels ?? []).flatMap((label) => /^scenario:(.+)/.exec(label)?.[1] ?? []);
}

function storedIssue(bead: Bead, blockers: string[]): StoredIssue {
  const { id, title, description, status, assignee } = bead;
  return {
    id,
    title,
    description: description ?? '',
    // Any other status, such as deferred, is neither done nor free to take.
    status: status === 'open' || status === 'closed' ? status : 'in_progress',
    blockers: [...new Set(blockers)],
    claimedBy: assignee || undefined,
    scenarios: scenariosOf(bead),
  };
}

/** The sub-issues are the descendants that have no children. Those that do, and epics, only group them. */
function workOf(beads: Bead[], workId: string, ready = new Set<string>()): StoredWork & { finishedGroups: Bead[] } {
  const byId = indexById(beads);
  const work = byId.get(workId);
  if (!work) throw new LeafproofError('config', `bd has no work item ${workId}.`);

  const lineOf = (bead: Bead): Bead[] => {
    const line = new Set([bead]);
    for (const member of line) for (const id of targetsOf(member, 'parent-child')) line.add(byId.get(id) ?? member);
    return [...line];
  };
  const children = groupBy(beads, (bead) => targetsOf(bead, 'parent-child'));
  const leaves = beads
    .filter(
      (bead) => bead !== work && !children.has(bead.id) && bead.issue_type !== 'epic' && bead.issue_type !== 'gate',
    )
    .map((bead) => ({ bead, line: lineOf(bead) }))
    .filter(({ line }) => line.includes(work))
    .sort((a, b) => a.bead.id.localeCompare(b.bead.id, 'en', { numeric: true }));
  const below = groupBy(leaves, ({ line }) => line.map(({ id }) => id));
  const membersOf = (id: string): string[] => below.get(id)?.map(({ bead }) => bead.id) ?? [id];
  // `waits-for` names the parent of its blockers. One outside this database, such as `external:…`, is left to `bd ready`.
  const blockersOf = (bead: Bead): string[] => [
    ...targetsOf(bead, 'blocks', 'conditional-blocks').filter((id) => byId.has(id)),
    ...targetsOf(bead, 'waits-for').flatMap((parent) => children.get(parent)?.map(({ id }) => id) ?? []),
  ];
  // A child waits for whatever its parents wait for, and waiting for a group is waiting for its members.
  const subIssues = leaves.map(({ bead, line }) => ({
    ...storedIssue(bead, line.flatMap(blockersOf).flatMap(membersOf)),
    isReady: bead.status === 'in_progress' || bead.status === 'closed' ? undefined : ready.has(bead.id),
  }));
  const awaited = new Set(beads.flatMap(blockersOf));
  const finishedGroups = beads
    .filter(({ id, status }) => status === 'open' && below.get(id)?.every(({ bead }) => bead.status === 'closed'))
    .filter((group) => lineOf(group).includes(work, 1) && lineOf(group).some(({ id }) => awaited.has(id)));
  const inside = indexById(subIssues);
  return {
    title: work.title,
    type: workTypeSchema.options.find((type) => work.labels?.includes(type)),
    scenarios: scenariosOf(work),
    subIssues,
    finishedGroups,
    others: beads.filter(({ id }) => !inside.has(id)).map((bead) => storedIssue(bead, targetsOf(bead, 'blocks'))),
  };
}

const QUIET_ENV = {
  BD_DISABLE_METRICS: '1',
  BD_OTEL_METRICS_URL: '',
  // Later releases export to a tracked file on each write, and stage it.
  BD_EXPORT_AUTO: 'false',
};

const envelopeSchema = z.object({ schema_version: z.unknown(), data: z.array(z.unknown()).or(z.looseObject({})) });

/** A work item in beads, reached through the `bd` CLI. */
export class BeadsStore implements Store {
  constructor(
    private readonly root: string,
    private readonly workId: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async read(): Promise<StoredWork> {
    const ready = await this.query(['ready', '--limit', '0'], z.array(beadSchema.pick({ id: true })));
    return workOf(await this.list(), this.workId, new Set(ready.map(({ id }) => id)));
  }

  async closeGroups(): Promise<void> {
    for (const { id } of workOf(await this.list(), this.workId).finishedGroups) await this.close(id);
  }

  async setStatus(id: string, status: StoredIssue['status']): Promise<void> {
    if (status === 'closed') return this.close(id);
    // `bd reopen` would keep the assignee, and the next claim would fail.
    await this.run(['update', id, ...(status === 'open' ? ['--status', 'open', '--assignee', ''] : ['--claim'])]);
  }

  private async close(id: string): Promise<void> {
    const wasClosed = await this.isWorkClosed();
    // The work has landed, whatever has come to block it since it was claimed.
    await this.run(['close', id, '--force']);
    // Some releases close an epic with its last child, which is before the scenarios and the review.
    if (!wasClosed && (await this.isWorkClosed())) await this.run(['reopen', this.workId]);
  }

  async create(title: string, blockers: string[]): Promise<string> {
    // A bare id makes the new issue wait. `blocks:ID` would mean the opposite.
    const deps = blockers.length > 0 ? ['--deps', blockers.join(',')] : [];
    const args = ['create', `--title=${title}`, '--parent', this.workId, '--no-inherit-labels', ...deps];
    return (await this.query(args, z.object({ id: z.string() }))).id;
  }

  private async isWorkClosed(): Promise<boolean> {
    return (await this.list()).some(({ id, status }) => id === this.workId && status === 'closed');
  }

  /** The whole database: `--parent` gives only direct children, and blockers may be anywhere. */
  private list(): Promise<Bead[]> {
    return this.query(['list', '--all', '--include-gates', '--limit', '0'], z.array(beadSchema));
  }

  private async query<T>(args: string[], schema: z.ZodType<T>): Promise<T> {
    const stdout = await this.run(args);
    const read = (): T => {
      const answer = parseJson(stdout);
      return checked(envelopeSchema.safeParse(answer).data?.data ?? answer, schema);
    };
    return reading(`bd ${args[0]} printed an unexpected answer (${stdout.toString().slice(0, 200)})`, read, 'io');
  }

  private async run(args: string[]): Promise<Buffer> {
    const options = { cwd: this.root, env: { ...this.env, ...QUIET_ENV } };
    const { code, stdout, stderr } = await runProgram('bd', [...args, '--json', '--actor', ACTOR], options);
    if (code === 0) return stdout;
    throw new LeafproofError('io', `bd ${args[0]} failed: ${`${stderr}\n${stdout}`.trim()}`);
  }
}
