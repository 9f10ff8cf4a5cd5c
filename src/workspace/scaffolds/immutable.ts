import type { Node } from '@babel/types';
import { nameOf, unwrap } from '../../scope/interpreter/language/syntax.js';

/** Calls that give a primitive, a module, or a new `test` or `expect`. */
const PLAIN_CALL =
  /^(require|mergeTests|mergeExpects|extend|configure|join|resolve|dirname|fileURLToPath|cwd|String|Number|Boolean|Symbol)$/;
/** Playwright copies these options for each test, and test code does not get the object. */
const COPIED_OPTION = /^(viewport|storageState|extraHTTPHeaders|geolocation|permissions|httpCredentials|\w+Options)$/;

export function calleeName(call: Node & { callee: Node }): string {
  const callee = unwrap(call.callee);
  return nameOf('property' in callee ? callee.property : callee);
}

/** An array or object literal whose members cannot change, though it can itself. */
export function holdsOnlyImmutables(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'ArrayExpression') return node.elements.every((element) => !element || isImmutable(element));
  if (node.type !== 'ObjectExpression') return false;
  return node.properties.every((property) => property.type === 'ObjectProperty' && isImmutable(property.value));
}

/** Whether nothing can change the value of this expression. A name counts: it is judged where it is declared. */
export function isImmutable(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  switch (node.type) {
    case 'RegExpLiteral':
      return !/[gy]/.test(node.flags);
    case 'LogicalExpression':
      return isImmutable(node.left) && isImmutable(node.right);
    case 'ConditionalExpression':
      return isImmutable(node.consequent) && isImmutable(node.alternate);
    case 'MemberExpression':
      return isImmutable(node.object);
    case 'CallExpression':
      return calleeName(node) === 'freeze'
        ? node.arguments.every(holdsOnlyImmutables)
        : PLAIN_CALL.test(calleeName(node));
    default:
      return /Literal$|^(Identifier|MetaProperty)$|^(Binary|Unary|Class|(Arrow)?Function)(Expression|Declaration)$/.test(
        node.type,
      );
  }
}

/** Whether the argument of `extend` or `use` gives every test its own value. */
export function sharesNoFixture(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type !== 'ObjectExpression') return false;
  return node.properties.every((property) => {
    if (property.type !== 'ObjectProperty') return property.type === 'ObjectMethod';
    const value = unwrap(property.value);
    const [first, options] = value.type === 'ArrayExpression' ? value.elements : [];
    const fixture = first && options?.type === 'ObjectExpression' ? first : value;
    return COPIED_OPTION.test(nameOf(property.key)) || isImmutable(fixture);
  });
}
