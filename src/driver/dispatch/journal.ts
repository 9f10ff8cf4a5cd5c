import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../host/atomic-write.js';
import { readJson } from '../../host/input-file.js';
import { isAlive } from '../../host/process.js';
import { LeafproofError } from '../../model/errors.js';

const stateSchema = z.object({
  version: z.literal(1),
  /** The commit that the branch started from. */
  base: z.string(),
  /** Why each sub-issue was reopened, once for each time. */
  reopenings: z.array(z.object({ id: z.string(), reason: z.string() })),
  /** The commit that a reviewer has approved. */
  approved: z.string().optional(),
});

/** What a dispatch must remember across a kill and git cannot say. It lives in the repository's git folder. */
export class Journal {
  readonly state: z.infer<typeof stateSchema>;
  private readonly file: string;
  private readonly lock: string;

  constructor(
    readonly folder: string,
    base: string,
  ) {
    [this.file, this.lock] = [path.join(folder, 'state.json'), path.join(folder, 'lock')];
    fs.mkdirSync(folder, { recursive: true });
    const holder = fs.existsSync(this.lock) ? Number(fs.readFileSync(this.lock, 'utf8')) : 0;
    if (holder && isAlive(holder))
      throw new LeafproofError(
        'usage',
        `Process ${holder} is already dispatching this work. If it is not, remove ${this.lock}.`,
      );
    this.state = fs.existsSync(this.file)
      ? readJson('record', this.file, stateSchema)
      : { version: 1, base, reopenings: [] };
    fs.rmSync(this.lock, { force: true });
    fs.writeFileSync(this.lock, String(process.pid), { flag: 'wx' });
    this.save();
  }

  save(): void {
    writeAtomically(this.file, JSON.stringify(this.state, null, 2));
  }

  reasonsFor(id: string): string[] {
    return this.state.reopenings.filter((each) => each.id === id).map(({ reason }) => reason);
  }

  /** The line by which a commit says which sub-issue it finishes, and after how many reopenings. */
  trailerFor(id: string): string {
    return `Leafproof-Issue: ${encodeURIComponent(id)} ${this.reasonsFor(id).length}`;
  }

  release(): void {
    fs.rmSync(this.lock, { force: true });
  }
}
