import { styleText } from 'node:util';
import type { Screen } from './screen.js';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export function paint(screen: Screen, style: Style, text: string): string {
  // The screen has decided on colour already, and its stream may not be stdout.
  return screen.color ? styleText(style, text, { validateStream: false }) : text;
}
