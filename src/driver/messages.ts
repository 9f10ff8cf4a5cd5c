import { LeafproofError } from '../model/errors.js';
import { placeName } from '../model/leaf.js';
import type { Verdict } from '../model/verdict.js';

export function refuse(message: string): never {
  throw new LeafproofError('usage', message);
}

/** One line for each finding. `detailed` adds the whole error and the remedy, for an agent to act on. */
export function findingLines(verdicts: Verdict[], severity: 'error' | 'warning', detailed = false): string[] {
  return verdicts
    .flatMap(({ findings }) => findings.filter((finding) => finding.severity === severity))
    .map(({ message, detail, remedy, titlePath: _titlePath, ...place }) =>
      [`${placeName(place)}: ${message}`, ...(detailed ? [detail, remedy] : [])].filter(Boolean).join('\n'),
    );
}
