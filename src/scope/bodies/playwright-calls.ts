// What a call into code that is not read gives, and whether it is a check, as far as its name tells.
import type { Value } from '../interpreter/runtime/values.js';
import type { CallSite } from './reached.js';
import { Basis, basisOf, Pending, print, Term, traitsOf } from './terms.js';
import type { Trace } from './trace.js';

const PAGE = /(page|frame|popup)\d*(\(\))?$/i;
const FINDS = /^(locator|frameLocator|getBy(Role|Text|Label|Placeholder|AltText|Title|TestId))$/;
const NARROWS = /^(first|last|nth|filter|and|or)$/;
const READS =
  /^(is[A-Z]\w+(?<!Closed|Detached)|textContent|inner(Text|HTML)|inputValue|getAttribute|count|title|all\w*|\$\$?|evaluate)$/;
/** Waiting for time to pass or a page to load says nothing about a result. */
export const WAITS = /^waitFor(?!Timeout|LoadState)/;
const LIBRARY =
  /^(Ensure\.|Wait\..*until$|(chai\.)?assert\b)|\.should\.|\)\.(to\.[\w.]+|expect)$|\b(assert|expect|verify)[A-Z]\w*$/;

export function resultOf(trace: Trace, text: string, name: string, holder: Value, args: Value[], site: CallSite): Term {
  const key = name.slice(name.lastIndexOf('.') + 1);
  const inputs = [holder, ...args].reduce<number>((all, each) => all | basisOf(each), 0);
  const basis = inputs === Basis.setting ? inputs : Basis.product;
  const isOnLocator = traitsOf(holder).kind === 'locator';
  const isPlaywright = isOnLocator || PAGE.test(print(holder));
  if (FINDS.test(key) ? isPlaywright : isOnLocator && NARROWS.test(key))
    return new Term(text, { kind: 'locator', basis });
  const kind = /^is(Visible|Hidden)$/.test(key) ? 'visibility' : key === 'count' && isOnLocator ? 'count' : undefined;
  const result = new Term(text, { kind, basis });
  if (WAITS.test(key)) {
    const check = trace.reached.add({ site, form: 'wait', subject: print(holder), isAsync: isPlaywright });
    return isPlaywright ? new Pending(result, [check]) : result;
  }
  if (isPlaywright && READS.test(key)) return new Pending(result, []);
  if (LIBRARY.test(name)) trace.reached.add({ site, form: 'library', subject: args.map(print).join() });
  else trace.reached.steps++;
  return result;
}
