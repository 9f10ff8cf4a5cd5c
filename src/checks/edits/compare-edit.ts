export type Texts = Record<string, string | null>;
