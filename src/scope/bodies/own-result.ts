// A test can write to the result that Playwright keeps for it.
import type { Value } from '../interpreter/runtime/values.js';
import { Term } from './terms.js';
import type { Trace } from './trace.js';

const OWN_RESULT = /^(?:testInfo|test\.info\(\))\.(expectedStatus|status|errors)(?:\.\w+)?$/;

/** Records a change to `key` of `holder` if it lets a failing test pass. */
export function noteOwnResult(trace: Trace, holder: Value, key: Value, value?: Value): void {
  const [, field] =
    (holder instanceof Term && typeof key === 'string' && OWN_RESULT.exec(`${holder.reason}.${key}`)) || [];
  if (field === 'expectedStatus') {
    if (value !== 'passed') trace.skip(value === 'skipped' ? 'skip' : 'fail', true);
  } else if (field && value !== 'failed') trace.skip('overrule', true);
}
