import { LeafproofError } from '../model/errors.js';

export function refuse(message: string): never {
  throw new LeafproofError('usage', message);
}
