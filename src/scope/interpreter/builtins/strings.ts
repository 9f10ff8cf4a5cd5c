import { type Behaviour, isCallable, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { callUnknown } from '../runtime/escape.js';
import { iteratorOver, listOf } from '../runtime/iteration.js';
import { checkSize } from '../runtime/limits.js';
import { markOpen } from '../runtime/mutation.js';
import { concatenate, toText } from '../runtime/operators.js';
import { getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, Pattern, prototypes, type Value } from '../runtime/values.js';
import { applyHost, provide, pure, pureFunctions, pureMethods } from './host.js';

/** Gives the matches that `search` adds, of which an empty pattern finds one for each character. */
function collectMatches(search: (add: (match: unknown[]) => string) => void): unknown[] {
  const found: unknown[] = [];
  let size = 0;
  search((match) => {
    size += match.length + 4;
    checkSize(size, 'arrayLength');
    found.push(match);
    return '';
  });
  return found;
}

/** The length of all that was matched or captured. */
function matchedLength({ items }: Arr): number {
  const pieces = items.flatMap((match) => (match as Arr).items);
  return pieces.reduce<number>((sum, piece) => sum + (typeof piece === 'string' ? piece.length : 0), 0);
}

/** A replacer gets the whole text after the match's offset. */
const wholeTextAt = (args: unknown[]): number => args.findIndex(Number.isInteger) + 1;

function replacing(name: 'replace' | 'replaceAll'): Behaviour {
  // The whole text is an argument too; it is left out here so that it is not charged for once a match.
  const findMatches = (text: string, search: string): unknown[] =>
    collectMatches((add) => text[name](search, (...match) => add(match.with(wholeTextAt(match), ''))));
  return (run, [pattern, replacement], self) => {
    const lastIndex = pattern instanceof Pattern ? pattern.regexp.lastIndex : 0;
    const matches = applyHost(run, findMatches, [self, pattern]);
    if (!(matches instanceof Arr)) return callUnknown(run, matches as Unknown, [replacement]);
    // The search is made twice, and a sticky pattern starts where the last one ended.
    if (pattern instanceof Pattern) pattern.regexp.lastIndex = lastIndex;
    if (!isCallable(replacement)) {
      const widest = (text: string, template: string): number => {
        const [references, edges] = [/\$[&\d<]/g, /\$[`']/g].map((kind) => String(template).match(kind)?.length ?? 0);
        const each = String(template).length + (edges ?? 0) * text.length;
        return text.length + matches.items.length * each + (references ?? 0) * matchedLength(matches);
      };
      const replace = (text: string, search: string, template: string): string => {
        checkSize(widest(text, template), 'stringLength');
        return text[name](search, template);
      };
      return applyHost(run, replace, [self, pattern, replacement]);
    }
    const pieces = matches.items.map((match) => {
      const { items } = match as Arr;
      return toText(run, call(run, replacement, items.with(wholeTextAt(items), self)));
    });
    const assemble = (text: string, search: string, parts: string[]): string => {
      let next = 0;
      return text[name](search, () => parts[next++] as string);
    };
    return applyHost(run, assemble, [self, pattern, new Arr(pieces)]);
  };
}

/** Checks the size of the result before the host builds it. */
function growing(name: 'repeat' | 'padStart' | 'padEnd'): Behaviour {
  const grow = (text: string, count: number, filler?: string): string => {
    checkSize(name === 'repeat' ? text.length * count || 0 : Number(count) || 0, 'stringLength');
    return text[name](count, filler);
  };
  return (run, args, self) => applyHost(run, grow, [self, ...args]);
}

/** These methods compile a string argument, which must then get a regular expression's time limit. */
function matching(operation: (text: string, pattern: RegExp) => unknown, flags = ''): Behaviour {
  return (run, [given], self) => {
    const compile = (source: string): RegExp => new RegExp(source, flags);
    return applyHost(run, operation, [self, given instanceof Pattern ? given : applyHost(run, compile, [given])]);
  };
}

const findAll = (text: string, pattern: RegExp): unknown[] =>
  collectMatches((add) => {
    for (const match of text.matchAll(pattern)) add(match);
  });
const matchAll = matching(findAll, 'g');

provide(
  prototypes.string,
  {
    ...pureMethods(
      String.prototype,
      'at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf localeCompare normalize slice ' +
        'split startsWith substr substring toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase toString ' +
        'trim trimEnd trimStart trimLeft trimRight valueOf',
    ),
    repeat: growing('repeat'),
    padStart: growing('padStart'),
    padEnd: growing('padEnd'),
    replace: replacing('replace'),
    replaceAll: replacing('replaceAll'),
    match: matching((text, pattern) => text.match(pattern)),
    search: matching((text, pattern) => text.search(pattern)),
    matchAll(run, args, self) {
      const { items, open } = listOf(run, matchAll(run, args, self));
      return iteratorOver(items, open);
    },
  },
  String.prototype,
);

provide(
  prototypes.number,
  {
    ...pureMethods(Number.prototype, 'toFixed toPrecision toExponential'),
    toString: (run: DryRun, args: Value[], self: Value) =>
      applyHost(run, (value: number, radix: number) => value.toString(radix), [self, ...args]),
    valueOf: (_: DryRun, __: Value[], self: Value) => self,
  },
  Number.prototype,
);

/** A global or sticky pattern goes on from its last match, so a match that is not certain leaves it unknown. */
function advancing(name: 'test' | 'exec'): Behaviour {
  const match = pure((pattern: RegExp, text: string) => Reflect.apply(RegExp.prototype[name], pattern, [text]));
  return (run, [text], self) => {
    const result = match(run, [self, text]);
    if (!(self instanceof Pattern && /[gy]/.test(self.regexp.flags))) return result;
    const cause = run.changing(self) ?? (result instanceof Unknown ? result : undefined);
    if (cause) markOpen(run, self, cause);
    return result;
  };
}

provide(
  prototypes.regexp,
  { ...pureMethods(RegExp.prototype, 'toString'), test: advancing('test'), exec: advancing('exec') },
  RegExp.prototype,
);

export const stringConstructor = provide(
  new Native((run, args) => (args.length > 0 ? toText(run, args[0]) : '')),
  {
    ...pureFunctions(String, 'fromCharCode fromCodePoint'),
    prototype: prototypes.string,
    raw(run, [strings, ...values]) {
      const { items, open } = listOf(run, getProperty(run, strings, 'raw'));
      const parts = items.flatMap((item, index) => (index > 0 ? [values[index - 1], item] : [item]));
      return open ?? concatenate(run, parts);
    },
  },
  String,
);

export const regExpConstructor = provide(
  new Native(pure((source: string, flags?: string) => new RegExp(source, flags))),
  { prototype: prototypes.regexp },
  RegExp,
);
