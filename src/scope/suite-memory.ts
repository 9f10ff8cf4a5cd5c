import type { Leaf } from '../model/inventory.js';
import type { SpecReading } from './interpreter/reading.js';
import type { FileScan } from './sources.js';
import type { StoredReadings } from './spec-reader.js';

/**
 * Carries work from one version of a suite to the next, so that only what differs is read again.
 * Each entry is checked before it is used. The versions must share a project root, `paths` and `env`.
 */
export interface SuiteMemory {
  scans: Map<string, FileScan>;
  readings?: StoredReadings;
  /** By spec file. `placement` stands for all else that the leaves depend on, such as the projects that collect it. */
  leaves: Map<string, { reading: SpecReading; placement: string; leaves: Leaf[] }>;
}

export function createSuiteMemory(): SuiteMemory {
  return { scans: new Map(), leaves: new Map() };
}
