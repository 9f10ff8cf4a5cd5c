// An assertion about an object or a list, as the assertions about its fields and items that it amounts to.
import { Arr, Obj, Pattern, type Value } from '../interpreter/runtime/values.js';
import type { Assertion } from './facts.js';
import { print, Term } from './terms.js';

const MOST_PARTS = 40;
const DEEPEST_PART = 3;
const COMPARES = /^(to(Strict)?Equal|toMatchObject|assert\.deep\w+)$/;

function fieldsOf(value: Value): [string, Value][] {
  if (!(value instanceof Obj) || value instanceof Pattern) return [];
  const fields =
    value instanceof Arr
      ? [['length', value.items.length], ...value.items.slice(0, MOST_PARTS).entries()]
      : [...value.props];
  return fields.slice(0, MOST_PARTS).map(([key, field]) => [String(key), field as Value]);
}

export function partsOf(subject: Value, matcher: string, expected: Value, depth = 1): Assertion['parts'] {
  if (matcher === 'toHaveText' && expected instanceof Arr)
    return fieldsOf(expected).map(([key, item]) => ({
      ...(key === 'length'
        ? { subject: print(subject), matcher: 'toHaveCount' }
        : { subject: `${print(subject)}.nth(${key})`, matcher }),
      expected: print(item),
    }));
  if (!(expected instanceof Obj) || !COMPARES.test(matcher) || depth > DEEPEST_PART) return [];
  const known = new Map(fieldsOf(subject));
  const parts = fieldsOf(expected).flatMap(([key, field]) => {
    const actual = known.has(key) ? known.get(key) : new Term(`${print(subject)}.${key}`);
    const own = { subject: print(actual), matcher: field instanceof Obj ? matcher : 'toBe', expected: print(field) };
    return [own, ...partsOf(actual, matcher, field, depth + 1)];
  });
  return parts.slice(0, MOST_PARTS * DEEPEST_PART);
}
