import { distinct, groupBy } from '../../model/collections.js';
import type { Run } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { wholeFile } from '../../model/problem.js';

type RunError = Run['errors'][number];

/** Where errors and specs do not pair off, each spec is given this many of the errors. */
const MAX_SUSPECTS = 10;

function inWalkOrder(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const index = left.findIndex((name, at) => name !== right[at]);
  return (left[index] ?? '').localeCompare(right[index] ?? '');
}

/** The specs of `leaves` as Playwright loads them: project by project, each folder sorted by name. */
export function inLoadOrder(leaves: Leaf[], projectIds: string[]): string[] {
  const specsOf = (id: string): string[] =>
    leaves.filter(({ projects }) => projects.includes(id)).map(({ file }) => file);
  return [...new Set(projectIds.flatMap((id) => [...new Set(specsOf(id))].sort(inWalkOrder)))];
}

/**
 * Places the errors of a failed load at the specs that they kept from running. Playwright often names only an import,
 * or nothing, but it gives one error for each file that threw, in order. Paths are from the project root.
 */
export function placeLoadErrors(errors: RunError[], specs: string[], loaded: Set<string>, leaves: Leaf[]): RunError[] {
  const atSpec = (file: string, { message, at }: RunError): RunError => ({
    message: at ? `${message}\nat ${at.file}:${at.line}:${at.column}` : message,
    at: wholeFile(file),
  });
  const known = new Set(specs);
  const isPlaced = ({ at }: RunError): boolean => at !== undefined && known.has(at.file);
  const placed = errors.filter(isPlaced);
  const loose = errors.filter((error) => !isPlaced(error));
  const blamed = new Set(placed.map(({ at }) => at?.file));
  const unloaded = specs.filter((spec) => !loaded.has(spec) && !blamed.has(spec));
  if (unloaded.length > 0) {
    const suspects = distinct(loose, (error) => JSON.stringify(error)).slice(0, MAX_SUSPECTS);
    const causesOf = (index: number): RunError[] =>
      loose.length === unloaded.length ? loose.slice(index, index + 1) : suspects;
    return [...placed, ...unloaded.flatMap((spec, index) => causesOf(index).map((error) => atSpec(spec, error)))];
  }
  // Such as an unknown fixture, in a test that a helper module declares.
  const declared = groupBy(leaves, ({ declaredIn }) => (declaredIn ? [declaredIn] : []));
  const inSpecsUsing = (error: RunError): RunError[] => {
    const users = new Set(declared.get(error.at?.file ?? '')?.map(({ file }) => file));
    return users.size > 0 ? [...users].map((spec) => atSpec(spec, error)) : [error];
  };
  return [...placed, ...loose.flatMap(inSpecsUsing)];
}
