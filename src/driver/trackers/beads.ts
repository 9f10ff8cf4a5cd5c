import { z } from 'zod';
import { runProcess } from '../../host/process/run.js';
import { LeafproofError } from '../../model/errors.js';
import { describeMismatch, parseJson } from '../../model/json.js';
import { type Bead, beadSchema, workOf } from './beads-graph.js';
import type { Store, StoredWork } from './work-item.js';
import { ACTOR } from './work-item.js';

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
    return workOf(await this.list(), this.workId);
  }

  async claim(id: string): Promise<boolean> {
    try {
      await this.run(['update', id, '--claim']);
      return true;
    } catch (error) {
      // Errors have no fixed shape, so only the issue itself tells a lost race from a fault.
      const assignee = (await this.list()).find((bead) => bead.id === id)?.assignee;
      if (assignee && assignee !== ACTOR) return false;
      throw error;
    }
  }

  async open(id: string): Promise<void> {
    // `bd reopen` would keep the assignee, and the next claim would fail.
    await this.run(['update', id, '--status', 'open', '--assignee', '']);
  }

  async close(id: string): Promise<void> {
    const wasClosed = await this.isWorkClosed();
    // To bd a sub-issue is still blocked by an open parent whose children are all closed.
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
    let answer: unknown;
    try {
      answer = parseJson(stdout);
    } catch (cause) {
      throw new LeafproofError('io', `bd ${args[0]} printed no JSON: ${stdout.toString().slice(0, 200)}`, { cause });
    }
    const parsed = schema.safeParse(envelopeSchema.safeParse(answer).data?.data ?? answer);
    if (parsed.success) return parsed.data;
    throw new LeafproofError('io', `bd ${args[0]} printed unexpected JSON: ${describeMismatch(parsed.error)}`);
  }

  private async run(args: string[]): Promise<Buffer> {
    const options = { cwd: this.root, env: { ...this.env, ...QUIET_ENV } };
    const { code, stdout, stderr } = await runProcess('bd', [...args, '--json', '--actor', ACTOR], options);
    if (code === 0) return stdout;
    throw new LeafproofError('io', `bd ${args[0]} failed: ${`${stderr}\n${stdout}`.trim()}`);
  }
}
