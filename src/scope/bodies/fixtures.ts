import { memoize } from '../../model/collections.js';
import { Closure } from '../interpreter/runtime/callables.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Arr, Obj, type Value } from '../interpreter/runtime/values.js';
import { callFunction } from './calls.js';
import { named, readMember } from './members.js';
import { Basis, basedOn, basisOf, settle, Term } from './terms.js';
import type { Trace } from './trace.js';

export const testInfo = new Term('testInfo', { basis: Basis.setting });
/** Playwright's other fixtures are options. */
const DRIVERS = /^(page|context|request|browser|playwright|mount)$/;

/** The object that a test and its hooks are given. A fixture is set up when it is first read, an automatic one at once. */
export function setUpFixtures(trace: Trace, extensions: readonly Value[]): Term {
  const layers = extensions.filter((layer) => layer instanceof Obj);
  const pending = new Set<string>();

  function setUp(name: string, below: number): Value {
    const index = layers.slice(0, below).findLastIndex((layer) => layer.props.has(name));
    const entry = index < 0 ? undefined : readMember(trace, layers[index], name);
    const definition = entry instanceof Arr ? entry.items[0] : entry;
    // A plain value is an option, which the config or `test.use` may replace.
    if (!(definition instanceof Closure))
      return basedOn(named(trace, new Unknown(name), name), DRIVERS.test(name) ? Basis.product : Basis.setting);
    const used: Value[] = [];
    const use = new Term('use', { call: ([value]) => void used.push(settle(value)) });
    const others = new Term('fixtures', { member: (key) => (key === name ? setUp(name, index) : read(key)) });
    callFunction(trace, definition, [others, use, testInfo]);
    const [given] = used;
    const isCode = given instanceof Obj || (given instanceof Term && given.traits.call);
    return isCode ? given : new Term(name, { basis: DRIVERS.test(name) ? Basis.product : basisOf(given) });
  }

  const once = memoize((name) => setUp(name, layers.length));
  function read(name: string): Value {
    if (pending.has(name)) return new Term(name);
    pending.add(name);
    const value = once(name);
    pending.delete(name);
    return value;
  }

  for (const [name, entry] of layers.flatMap((layer) => [...layer.props]))
    if (entry instanceof Arr && readMember(trace, entry.items[1], 'auto') === true) read(String(name));
  return new Term('fixtures', { member: read });
}
