import { describe } from 'vitest';
import { fixedPoints } from './kill-points.js';
import { survivesSignals } from './kills.js';
import { hasProc } from './stage.js';

describe.runIf(hasProc).concurrent('a signal in the middle', () => survivesSignals(fixedPoints));
