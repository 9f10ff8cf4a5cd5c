// Has Stryker's instrumenter write each mutant into its file, behind a switch.
import path from 'node:path';
import type { NodePath } from '@babel/traverse';
import type { ImportDeclaration } from '@babel/types';
import { messageOf } from '../../model/errors.js';
import type { Mutant } from '../../model/mutants.js';
import { isScript } from '../../model/paths.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { isReadByBuild, onlyLogs } from './left-alone.js';
import type { Target, Targets } from './targets.js';

type Stryker = typeof import('@stryker-mutator/instrumenter');
type StrykerMutant = Awaited<ReturnType<InstanceType<Stryker['Instrumenter']>['instrument']>>['mutants'][number];

/** Only one that a `Stryker disable` comment turns off has a `reason`. */
export type Candidate = Mutant & { reason?: string };

export interface Instrumented {
  overlay: Map<string, string>;
  candidates: Candidate[];
  /** Chosen files in other languages, and pages and components with only markup chosen. */
  notMutated: string[];
  problems: Problem[];
}

const COMPONENT = /\.(vue|svelte)$/;
const PAGE = /\.html?$/;
const TYPED = /\.([cm]?tsx?|vue|svelte)$/;
const LEFT_ALONE = 'left alone by leafproof';
const SILENT = { debug(): void {}, info(): void {}, warn(): void {}, isDebugEnabled: (): boolean => false };
/** These span many statements or entries, so a change inside one is not a change of it. */
const CONTAINERS = new Set(['BlockStatement', 'ObjectLiteral', 'ArrayDeclaration', 'ArrowFunction']);

function mutantIn(file: string, text: string, lineStarts: number[], found: StrykerMutant): Candidate {
  const [start, end] = [found.location.start, found.location.end].map(({ line, column }) => {
    const lineStart = lineStarts[line] ?? 0;
    // On the line of a <script> tag, Stryker counts columns from the start of the file.
    const offset = lineStart + column > (lineStarts[line + 1] ?? text.length) ? column : lineStart + column;
    return { offset, line: line + 1, column: offset - lineStart + 1 };
  }) as [TextOffset, TextOffset];
  const { id, mutatorName: mutator, replacement, statusReason: reason } = found;
  const place = { file, line: start.line, column: start.column, endLine: end.line, endColumn: end.column };
  return { id, ...place, mutator, original: text.slice(start.offset, end.offset), replacement, reason };
}
type TextOffset = { offset: number; line: number; column: number };

function isOnLines({ line, endLine, mutator }: Mutant, lines: Target['lines']): boolean {
  const last = CONTAINERS.has(mutator) ? line : endLine;
  return !lines || [...lines].some((changed) => changed >= line && changed <= last);
}

/** With `all`, logging is mutated too. */
export async function instrument(tree: SourceTree, root: string, targets: Targets, all = false): Promise<Instrumented> {
  const { Instrumenter, disableTypeChecks } = await import('@stryker-mutator/instrumenter');
  const instrumenter = new Instrumenter(SILENT as never);
  const result: Instrumented = { overlay: new Map(), candidates: [], notMutated: [], problems: [] };
  const read = (file: string): { name: string; content: string; mutate: true } => {
    const name = path.join(root, file);
    return { name, content: (tree.readText(name) ?? '').replace(/^\uFEFF/, ''), mutate: true };
  };

  let firstId = 0;
  for (const { file, lines } of targets.chosen) {
    const source = read(file);
    const shouldIgnore = ({ node, scope }: NodePath): string | undefined => {
      const sourceOf = (name: string): string | undefined =>
        (scope.getBinding(name)?.path.parent as ImportDeclaration | undefined)?.source?.value;
      return isReadByBuild(node, file, sourceOf) || (!all && onlyLogs(node)) ? LEFT_ALONE : undefined;
    };
    const options = { plugins: null, excludedMutations: [], ignorers: [{ shouldIgnore } as never] };
    // Other languages, and a server's templates, are refused. Whole files, since ranges go wrong inside a <script>.
    const made = await instrumenter.instrument([source], options).catch((cause: unknown) => {
      if (!isScript(file) && !COMPONENT.test(file)) return;
      const detail = messageOf(cause).replaceAll(root + path.sep, '');
      result.problems.push({ kind: 'run-error', ...wholeFile(file), cause: 'it cannot be instrumented', detail });
    });
    const lineStarts = [0, ...[...source.content.matchAll(/\n/g)].map(({ index }) => index + 1)];
    const candidates = (made?.mutants ?? [])
      .map((found) => mutantIn(file, source.content, lineStarts, { ...found, id: `${firstId + Number(found.id)}` }))
      .filter((mutant) => mutant.reason !== LEFT_ALONE && isOnLines(mutant, lines));
    if (candidates.length === 0 && !isScript(file)) result.notMutated.push(file);
    if (!made || candidates.length === 0) continue;
    result.candidates.push(...candidates);
    result.overlay.set(file, renumbered(made.files[0]?.content ?? '', firstId));
    firstId += made.mutants.length;
  }

  // A switch widens the types that a file exports, so the files that use them must go unchecked too.
  const hasTypes = [...result.overlay.keys()].some((file) => TYPED.test(file));
  const typed = hasTypes ? targets.product.filter((file) => TYPED.test(file)) : [];
  for (const file of new Set([...result.overlay.keys(), ...typed].filter((each) => !PAGE.test(each)))) {
    const source = { ...read(file), ...(result.overlay.has(file) && { content: result.overlay.get(file) }) };
    const { content } = await disableTypeChecks(source, { plugins: null }).catch(() => source);
    result.overlay.set(file, content.replaceAll('// @ts-nocheck', '/* eslint-disable */ $&'));
  }
  return result;
}

/** Stryker numbers each call's mutants from 0. Each file has its own call, so that one that fails is named. */
function renumbered(code: string, firstId: number): string {
  return code.replace(/\bstry(MutAct|Cov)_9fa48\([\d", ]+\)/g, (call) =>
    call.replace(/"(\d+)"/g, (_, id) => `"${firstId + Number(id)}"`),
  );
}
