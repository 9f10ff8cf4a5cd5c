import type { Node } from '@babel/types';
import type { Position } from '../../model/evidence.js';
import type { Leaf, Unresolved } from '../../model/inventory.js';
import type { Constants } from '../../model/lanes.js';
import type { Resolver } from '../modules/resolver-types.js';
import type { PackedCheck } from '../packed-checks.js';
import type { SourceTree } from '../source-tree.js';
import type { Declaration } from './playwright/declaration.js';
import type { DryRun } from './runtime/run.js';

/** A test as its spec file registers it, before any project is considered. */
export interface DeclaredLeaf
  extends Pick<Leaf, 'parked' | 'expectsFailure' | 'only' | 'computed' | 'checks' | 'mayCheckMore'> {
  titlePath: string[];
  /** Exactly what the installed Playwright reports. Here, as in `UnresolvedSite`, the path is absolute and real. */
  at: Position;
  /** As Playwright's `TestCase.tags`: from titles and from `tag` options, the describes' included. */
  tags: string[];
  /** Each named describe and the title, each followed by its `tag` option: the tail of Playwright's grep subject. */
  grepText: string;
}

export interface UnresolvedSite extends Pick<Unresolved, 'listable' | 'loopLines'> {
  at: Position;
  reason: string;
  syntaxError?: true;
}

/** Plain JSON, so that it can be cached. */
export interface SpecReading {
  leaves: DeclaredLeaf[];
  unresolved: UnresolvedSite[];
  /** A leaf's `checks` are indexes into these. */
  checks?: PackedCheck[];
  /** Every file whose text this reading depends on: the spec, and files under node_modules too. */
  filesRead: string[];
  /** Those of them, folders too, that the spec reads as data and that its tests depend on. */
  dataFiles?: string[];
}

/** A modifier that covers a leaf. `site` is absent if the source picks it by no member read, pattern or call. */
export interface LeafSwitch {
  word: string;
  site?: { file: string; text: string; node: Node };
}

export interface TracedLeaf extends DeclaredLeaf {
  switches: LeafSwitch[];
}

/** A spec as it stands once loaded, for looking into its tests' bodies. */
export interface LoadedSpec {
  run: DryRun;
  tests: Map<Declaration, DeclaredLeaf>;
}

export interface InterpreterOptions {
  tree: SourceTree;
  resolver: Resolver;
  playwrightVersion: string;
  /** Environment variables to treat as constants. Every other one is unknown. */
  env?: Constants;
  /** Whether to follow each test's body and list its checks. */
  checks?: boolean;
  /** Whether tests that are imported from Vitest or Jest count too. */
  unitTests?: boolean;
}

export interface Interpreter {
  /** Never throws for anything in the project's source. What was read before matters only to a spec that passes a limit. */
  readSpec(file: string): SpecReading;
  /** The same leaves, each with the places that make it skipped, focused or serial. */
  traceSpec(file: string): TracedLeaf[];
  /** Undefined if the file cannot be read or parsed. */
  loadSpec(file: string): LoadedSpec | undefined;
}
