import type { Decorator, Node } from '@babel/types';
import { Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { explain, Unknown } from '../runtime/unknown.js';
import { objectOf, type Value } from '../runtime/values.js';
import { evaluate } from './expressions.js';

type Decorated = Node & { decorators?: Decorator[] | null };

function kindOf(node: Node): string {
  if ('kind' in node) return node.kind === 'method' ? 'method' : `${node.kind}ter`;
  if (node.type === 'ClassAccessorProperty') return 'accessor';
  return node.type.endsWith('Property') ? 'field' : 'class';
}

/** Calls standard decorators, the kind that Playwright compiles, and gives what stands in `value`'s place. */
export function decorate(
  run: DryRun,
  node: Decorated,
  name: Value,
  value: Value,
  scope: Scope,
  initializers: Value[],
): Value {
  if (!node.decorators?.length) return value;
  const { site } = run;
  const replaced = run.unknown('a decorator');
  const context = objectOf({
    kind: kindOf(node),
    name,
    static: 'static' in node && node.static,
    private: 'key' in node && node.key.type === 'PrivateName',
    addInitializer: new Native((_, [initializer]) => void initializers.push(initializer)),
  });
  context.open = replaced;
  const decorators = node.decorators.map((at) => ({ at, decorator: evaluate(run, at.expression, scope) }));
  let current = value;
  for (const { at, decorator } of decorators.reverse()) {
    run.site = { node: at, source: scope.source };
    const isUnread = decorator instanceof Unknown && decorator.options.length === 0;
    // Elsewhere it is nearly always a step of a page object.
    if (isUnread && scope.source === run.loader.entry && decorator.origin?.kind !== 'runner')
      run.registry.flag(run.site, `this decorator may register tests: it comes from ${explain(decorator)}`, decorator);
    const result = isUnread ? replaced : call(run, decorator, [current, context]);
    // The original stays an option, so that its checks are found whatever wraps it.
    if (result !== undefined && result !== current) current = replaced.derived([current, result]);
  }
  run.site = site;
  return current;
}
