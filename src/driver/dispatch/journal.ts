import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../host/atomic-write.js';
import { readJson } from '../../host/input-file.js';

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

  constructor(
    readonly folder: string,
    base: string,
  ) {
    this.file = path.join(folder, 'state.json');
    this.state = fs.existsSync(this.file)
      ? readJson('record', this.file, stateSchema)
      : { version: 1, base, reopenings: [] };
    this.save();
  }

  save(): void {
    writeAtomically(this.file, JSON.stringify(this.state, null, 2));
  }

  noteReopening(id: string, reason: string): void {
    this.state.reopenings.push({ id, reason });
    this.save();
  }

  reasonsFor(id: string): string[] {
    return this.state.reopenings.filter((each) => each.id === id).map(({ reason }) => reason);
  }

  /** The line by which a commit says which sub-issue it finishes, and after how many reopenings. */
  trailerFor(id: string): string {
    return `Leafproof-Issue: ${encodeURIComponent(id)} ${this.reasonsFor(id).length}`;
  }
}
