/** When an object or variable was made: under which doubt (0 for none), and while which file was loading. */
export interface Moment {
  order: number;
  file?: string;
}

/** Readings are synchronous and set this as they go, so constructors need not be handed the run. */
export const current: { moment: Moment; newBytes: number } = { moment: { order: 0 }, newBytes: 0 };

/** About what V8 takes for each. */
const BYTES = { item: 8, entry: 56, object: 112, map: 184, declaration: 400 };

/** Counts new things against the running load's budget. */
export function allocate(kind: keyof typeof BYTES, count = 1): void {
  current.newBytes += BYTES[kind] * count;
}
