import type { Screen } from './screen.js';

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export type Style = keyof typeof CODES;

export function paint(screen: Screen, style: Style, text: string): string {
  const [open, close] = CODES[style];
  return screen.color ? `\x1b[${open}m${text}\x1b[${close}m` : text;
}
