import { describe } from 'vitest';
import { endsAllChildren } from './children.js';
import { type Fault, hasProc } from './stage.js';

const SIGNALS = ['SIGTERM', 'SIGKILL', 'SIGHUP', 'SIGINT'] as const;
const FAULTS: Fault[] = SIGNALS.flatMap((signal) => [true, false].map((group) => ({ signal, group })));

describe.runIf(hasProc).concurrent('an interrupt', () => {
  describe.for(FAULTS)('by $signal, to the group: $group,', endsAllChildren);
});
