/** When an object or variable was made: under which doubt (0 for none), and while which file was loading. */
export interface Era {
  order: number;
  file?: string;
}

/** Readings are synchronous and set this as they go, so constructors need not be handed the run. */
export const present: { era: Era } = { era: { order: 0 } };
