import type { Node } from '@babel/types';
import { unwrap } from '../interpreter/language/syntax.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Arr, type Value } from '../interpreter/runtime/values.js';
import { evaluate, keyOf } from './expressions.js';
import { readMember, unsettled, writeMember } from './members.js';
import { noteOwnResult } from './own-result.js';
import { basedOn, basisOf, print, Term } from './terms.js';
import type { Trace } from './trace.js';

/** Declares a pattern's names in `scope`, or with `assigns`, sets what it names. */
export function bind(trace: Trace, pattern: Node | null, value: Value, scope: Scope, assigns = false): void {
  const node = pattern && unwrap(pattern);
  const inner = (part: Node | null, held: Value): void => bind(trace, part, held, scope, assigns);
  const part = (key: string): Value => basedOn(readMember(trace, value, key), basisOf(value));
  switch (node?.type) {
    case 'Identifier': {
      const binding = assigns ? scope.find(node.name) : scope.declare(node.name, value);
      if (binding) trace.variables.set(binding, assigns ? unsettled(trace, value, node.name) : value);
      if (binding && assigns) trace.writes.push({ binding, isFlag: typeof value === 'boolean' });
      break;
    }
    case 'MemberExpression': {
      const key = keyOf(trace, node.property, node.computed, scope);
      const isSure = trace.guards.length === 0 && node.object.type === 'ThisExpression';
      const holder = evaluate(trace, node.object, scope);
      noteOwnResult(trace, holder, key, value);
      writeMember(trace, holder, key, isSure ? value : unsettled(trace, value, print(key)));
      trace.writes.push({});
      break;
    }
    case 'TSParameterProperty':
      inner(node.parameter, value);
      break;
    case 'AssignmentPattern':
      inner(node.left, value === undefined ? evaluate(trace, node.right, scope) : value);
      break;
    case 'ArrayPattern':
      for (const [index, element] of node.elements.entries()) {
        if (element?.type !== 'RestElement') inner(element, part(String(index)));
        else inner(element.argument, value instanceof Arr ? new Arr(value.items.slice(index), value.open) : value);
      }
      break;
    case 'ObjectPattern':
      for (const property of node.properties) {
        if (property.type === 'RestElement') inner(property.argument, value);
        else {
          const key = keyOf(trace, property.key, property.computed, scope);
          inner(property.value, typeof key === 'string' ? part(key) : new Term(print(key)));
        }
      }
  }
}
