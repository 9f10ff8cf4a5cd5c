// What a registering call's arguments say.
import type { Node } from '@babel/types';
import { unwrap } from '../language/syntax.js';
import { isCallable } from '../runtime/callables.js';
import { LIMITS } from '../runtime/limits.js';
import { getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { explain, Unknown } from '../runtime/unknown.js';
import { Arr, isNullish, type Site, type Value } from '../runtime/values.js';
import type { Obstacle } from './declaration.js';

function firstArgument({ node }: Site): Node | undefined {
  const [first] = 'arguments' in node ? node.arguments : [];
  return first && unwrap(first);
}

export function hasLiteralTitle(site: Site): boolean {
  const title = firstArgument(site);
  return title?.type === 'StringLiteral' || (title?.type === 'TemplateLiteral' && title.expressions.length === 0);
}

/** Helpers pass a string and a function to many things, such as the routes of a mock server. */
export function hasTestLikeCallee({ node, source }: Site): boolean {
  const callee = 'callee' in node ? source.text.slice(node.callee.start ?? 0, node.callee.end ?? 0) : '';
  return /test|describe|setup|\b(it|base)\b/i.test(callee);
}

/** Whether `test.skip`, `test.fixme` or `test.fail` with these arguments declares a test. */
export function declaresTest([title, ...rest]: Value[], site: Site): boolean {
  const body = rest.at(-1);
  if (!(body instanceof Unknown)) return isCallable(body) && (typeof title === 'string' || title instanceof Unknown);
  return typeof title === 'string' || firstArgument(site)?.type === 'TemplateLiteral' || body.options.some(isCallable);
}

export function obstacleTo(
  run: DryRun,
  title: Value,
  tags: string[] | Unknown,
  pathLength: number,
): Obstacle | undefined {
  const { site, doubt } = run;
  const dependent = (what: string, cause: Unknown): Obstacle => ({
    site,
    reason: `${what} depends on ${explain(cause)}`,
    cause,
  });
  if (doubt) return dependent('whether and how often this is registered', doubt);
  if (title instanceof Unknown) return dependent('the title', title);
  if (typeof title !== 'string') return { site, reason: 'the title is not a string' };
  if (tags instanceof Unknown) return dependent('a tag', tags);
  const isTooLong = pathLength > LIMITS.titleLength;
  return isTooLong ? { site, reason: `the titles and tags exceed ${LIMITS.titleLength} characters` } : undefined;
}

export function tagsOf(run: DryRun, details: Value): string[] | Unknown {
  const tag = isNullish(details) ? undefined : getProperty(run, details, 'tag');
  if (tag === undefined || (tag instanceof Unknown && tag.exhaustive && tag.options.every(isNullish))) return [];
  const { items, open } = tag instanceof Arr ? tag : new Arr([tag]);
  run.spend(items.length);
  const tags = items.filter((item) => typeof item === 'string');
  if (!open && tags.length === items.length) return tags;
  return open ?? items.find((item) => item instanceof Unknown) ?? run.unknown('a value that is not a string');
}
