import { describe } from 'vitest';
import { ROUNDS } from '../../support/seeds.js';
import { sweptPoints } from './kill-points.js';
import { survivesSignals } from './kills.js';
import { hasProc } from './stage.js';

const timeout = 120_000 * (ROUNDS + 1);

describe.runIf(hasProc).concurrent('a signal at any point', { timeout }, () => survivesSignals(sweptPoints));
