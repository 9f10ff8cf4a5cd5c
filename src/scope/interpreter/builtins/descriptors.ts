// `Object.defineProperty` and its kin.
import type { Behaviour } from '../runtime/callables.js';
import { defineProperty, markOpen, refuse } from '../runtime/mutation.js';
import { toKey, truthOf } from '../runtime/operators.js';
import { getProperty, hasProperty, isIndex, openness, ownKeys } from '../runtime/properties.js';
import { Unknown } from '../runtime/unknown.js';
import { Accessor, isArray, isNullish, isPrimitive, Obj, objectOf, Proxied } from '../runtime/values.js';
import { notInterpreted } from './host.js';

export const hasOwn: Behaviour = (run, [object, key]) => {
  if (isNullish(object)) throw run.error(`cannot look for a key in ${object}`);
  return hasProperty(object, toKey(run, key), false);
};

export const restrict: Behaviour = (_, [object]) => {
  if (object instanceof Obj && !object.frozen) object.isRestricted = true;
  return object;
};

export const define: Behaviour = (run, [object, name, descriptor]) => {
  const key = toKey(run, name);
  if (isPrimitive(object) || isPrimitive(descriptor)) throw run.error('a property is defined with a primitive');
  const [value, get, set, enumerable, writable] = ['value', 'get', 'set', 'enumerable', 'writable'].map((field) =>
    getProperty(run, descriptor, field),
  );
  if (!(object instanceof Obj)) return notInterpreted('defineProperty')(run, [object, value, get]);
  if (object.frozen) return refuse(run) ?? object;
  const isNew = !(key instanceof Unknown) && !object.props.has(key);
  if (get !== undefined || set !== undefined) defineProperty(run, object, key, new Accessor(get, set));
  else if (isNew || hasProperty(descriptor, 'value', true)) defineProperty(run, object, key, value);
  if (key instanceof Unknown) return object;
  // Compiled modules begin with this key, and then set their exports.
  if (key !== '__esModule' && get === undefined && writable !== true) restrict(run, [object]);
  const shown = truthOf(enumerable);
  if (shown instanceof Unknown) object.open ??= shown;
  else if (shown) object.hidden?.delete(key);
  else if (isArray(object) && isIndex(key)) markOpen(run, object, run.unknown('a hidden item'));
  else if (isNew || hasProperty(descriptor, 'enumerable', true) === true)
    object.defineHidden(key, object.props.get(key));
  return object;
};

export const defineAll: Behaviour = (run, [object, descriptors]) => {
  if (!(descriptors instanceof Obj) || openness(descriptors))
    return notInterpreted('defineProperties')(run, [object, descriptors]);
  for (const key of ownKeys(descriptors)) define(run, [object, key, getProperty(run, descriptors, key)]);
  return object;
};

export const descriptorOf: Behaviour = (run, [object, name]) => {
  const key = toKey(run, name);
  if (object instanceof Proxied) return descriptorOf(run, [object.target, key]);
  const has = hasOwn(run, [object, key]);
  if (has !== true || key instanceof Unknown) return has || undefined;
  if (!(object instanceof Obj && object.props.has(key))) return run.unknown('the descriptor of a built-in property');
  const slot = object.props.get(key);
  const fields =
    slot instanceof Accessor
      ? { get: slot.get, set: slot.set }
      : { value: getProperty(run, object, key), writable: !object.frozen };
  return objectOf({ ...fields, enumerable: !object.hidden?.has(key), configurable: !object.frozen });
};
