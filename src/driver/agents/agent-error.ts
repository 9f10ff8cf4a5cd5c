import { LeafproofError } from '../../model/errors.js';

export class AgentError extends LeafproofError {
  constructor(
    message: string,
    /** Whether another try may go better, as after a dropped connection. */
    readonly isTransient = false,
  ) {
    super('agent', message);
  }
}
