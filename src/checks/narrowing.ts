// Which tests `run` runs and owes when it is given `file:line`, --grep or --only-changed.
import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import type { Inventory, Leaf } from '../model/inventory.js';
import { relativePath, withinAny } from '../model/paths.js';
import { escapeRegExp } from '../model/text.js';
import type { Project } from '../project/project.js';
import { walk } from '../scope/interpreter/language/syntax.js';
import { parseSource } from '../scope/interpreter/parse.js';
import { titlePattern } from '../workspace/run/selection.js';

export interface NarrowingOptions {
  /** The only files and folders whose tests are owed. `file:line` names the test or describe that starts there. */
  paths?: string[];
  /** Run and owe only the tests whose file, titles or tags match this regular expression. */
  grep?: string;
  /** With `since`: run and owe only the tests that are new, or whose code, helpers or hooks changed. */
  onlyChanged?: boolean;
}

/** A named path, split from its line. */
export interface NamedPlace {
  file: string;
  line?: number;
}

/** The chosen tests of one lane, their spec files, and the --grep that picks them there. */
export interface TestFilters {
  chosen: Leaf[];
  files: string[];
  flag: string;
}

interface TestChoice {
  note: string;
  filtersFor(inventory: Inventory, laneGrep?: string): TestFilters;
  /** @throws LeafproofError if a `file:line` names none of `leaves`. */
  requireLines(leaves: Leaf[]): void;
}

/** As Playwright reads --grep: `/pattern/flags`, or else a pattern in any letter case. */
function regexOf(grep: string): RegExp {
  const [, source = grep, flags = 'i'] = /^\/(.*)\/([gi]*)$/.exec(grep) ?? [];
  try {
    return new RegExp(source, flags.replace('g', ''));
  } catch (error) {
    throw new LeafproofError('usage', `--grep: ${messageOf(error)}`);
  }
}

/** Accepts the tests inside the call that starts at `line`, which may be a describe. */
function startingAt(root: string, named: string, line: number): (leaf: Leaf) => boolean {
  const absolute = fs.realpathSync.native(path.resolve(root, named));
  let last = line;
  try {
    walk(parseSource(absolute, fs.readFileSync(absolute, 'utf8')).program, ({ type, loc }) => {
      if (type === 'CallExpression' && loc?.start.line === line) last = Math.max(last, loc.end.line);
      return true;
    });
  } catch (error) {
    throw new LeafproofError('usage', `${named} cannot be read as a spec file: ${messageOf(error)}`);
  }
  const names = [absolute, path.resolve(root, named)].map((file) => relativePath(root, file));
  return (leaf) => names.includes(leaf.file) && !leaf.declaredIn && leaf.line >= line && leaf.line <= last;
}

/** The spec file as Playwright's grep sees it. */
function grepName(file: string, { configDir, rules }: Inventory): string {
  return path.relative(path.resolve(configDir, rules.rootDir), path.resolve(file));
}

export function chooseTests(
  { root, waivers }: Project,
  places: NamedPlace[],
  { grep, onlyChanged }: NarrowingOptions,
): TestChoice {
  const regex = grep === undefined ? undefined : regexOf(grep);
  const lines = places.flatMap(({ file, line }) =>
    line === undefined ? [] : [{ name: `${file}:${line}`, has: startingAt(root, file, line) }],
  );
  const whole = places.filter(({ line }) => line === undefined).map(({ file }) => path.resolve(root, file));
  const isInWhole = withinAny(
    whole.flatMap((file) => [file, fs.realpathSync(file)]).map((it) => relativePath(root, it)),
  );
  const isWhole = (file: string): boolean => lines.length === 0 || (whole.length > 0 && isInWhole(file));
  const isChanged = (file: string, titlePath: string[]): boolean =>
    !onlyChanged || Boolean(waivers.isChanged?.({ file, titlePath }));

  const includes = (leaf: Leaf, inventory: Inventory): boolean => {
    const { file, titlePath, grepText = titlePath.join(' ') } = leaf;
    const matches = regex?.test([grepName(file, inventory), ...inventory.rules.tags, grepText].join(' ')) ?? true;
    return matches && (isWhole(file) || lines.some(({ has }) => has(leaf))) && isChanged(file, titlePath);
  };
  const conditions = [
    lines.length > 0 && `at ${places.map(({ file, line }) => (line ? `${file}:${line}` : file)).join(', ')}`,
    regex && `that match ${regex}`,
    onlyChanged && 'whose code or helpers changed',
  ];
  return {
    note: `Only the tests ${conditions.filter(Boolean).join(', ')} were run and owed.`,
    filtersFor(inventory, laneGrep) {
      const start = (file: string): string => `(?:^| )${escapeRegExp(grepName(file, inventory))}`;
      const chosen = inventory.leaves.filter((leaf) => includes(leaf, inventory));
      const listed = [...groupBy(chosen, ({ file }) => [file])].map(([file, leaves]) => {
        const titles = leaves.map((leaf) => titlePattern({ leaf, grepText: leaf.grepText }));
        return `${start(file)}(?: @\\S+)* +(?:${titles.join('|')})$`;
      });
      // The titles of an unresolved file are not known, so Playwright applies the patterns to them.
      const dynamic = inventory.unresolved.map(({ file }) => file).filter((it) => isWhole(it) && isChanged(it, []));
      const required = [regex, laneGrep && regexOf(laneGrep)].map((it) => (it ? `(?=.*(?:${it.source}))` : ''));
      const unlisted = dynamic.map((file) => `^${required.join('')}.*${start(file)} `);
      const { source } = new RegExp([...listed, ...unlisted].join('|'));
      return {
        chosen,
        files: [...new Set([...chosen.map(({ file }) => file), ...dynamic])],
        flag: `--grep=/${source}/${dynamic.length > 0 ? (regex?.flags ?? 'i') : ''}`,
      };
    },
    requireLines(leaves) {
      const empty = lines.find(({ has }) => !leaves.some(has));
      if (empty) throw new LeafproofError('usage', `No test or describe starts at ${empty.name}. See: leafproof scope`);
    },
  };
}
