import { isDeepStrictEqual } from 'node:util';
import type { BaselineEntry } from '../../model/baseline.js';
import { fullTitle } from '../../model/leaf.js';
import { BASELINE_FILE, SETTINGS_FILE } from '../../model/own-files.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { Lane, Settings } from '../../model/settings.js';
import type { FindingKind } from '../../model/verdict.js';
import { KINDS } from '../kinds.js';
import { entryKey } from '../weigh.js';

const RANK = { off: 0, warning: 1, error: 2 };

function loosened(file: string, detail: string): Problem {
  return { kind: 'loosened', ...wholeFile(file), detail };
}

/** Whether `now` selects all that `then` did, whatever the tests are. When that cannot be told, it does not. */
function coversLane(now: Lane, then: Lane): boolean {
  const keepsAll = (field: 'projects' | 'paths'): boolean => {
    const [before, after] = [then[field], now[field]];
    if (!after?.length) return true;
    const addsException = after.some((item) => item.startsWith('!') && !before?.includes(item));
    return (
      !addsException && Boolean(before?.length && before.every((item) => item.startsWith('!') || after.includes(item)))
    );
  };
  const keepsGrep = now.grep === undefined || now.grep === then.grep || now.grep.startsWith(`${then.grep}|`);
  const keepsInvert = now.grepInvert === undefined || now.grepInvert === then.grepInvert;
  const sameSetUp = now.config === then.config && isDeepStrictEqual(now.env ?? {}, then.env ?? {});
  return sameSetUp && keepsAll('projects') && keepsAll('paths') && keepsGrep && keepsInvert;
}

function looserLanes(then: Settings['lanes'] = {}, now: Settings['lanes'] = {}): string[] {
  // Without lanes every test is owed everywhere, so the first lanes are a narrowing too.
  if (Object.keys(then).length === 0)
    return Object.keys(now).length > 0 ? ['lanes were added, so a job can owe less than the whole suite'] : [];
  return Object.entries(then).flatMap(([name, lane]) => {
    const successor = Object.hasOwn(now, name)
      ? now[name]
      : Object.values(now).find((renamed) => isDeepStrictEqual(renamed, lane));
    if (!successor) return [`the lane "${name}" was removed`];
    return coversLane(successor, lane)
      ? []
      : [`the lane "${name}" changed from ${JSON.stringify(lane)} to ${JSON.stringify(successor)}`];
  });
}

function severityIn({ severity }: Settings, kind: FindingKind): keyof typeof RANK {
  return severity?.[kind] ?? KINDS[kind].severity;
}

/** Each way in which `now` asks for less than `then`. */
export function looserSettings(then: Settings, now: Settings): Problem[] {
  const severities = (Object.keys(KINDS) as FindingKind[]).flatMap((kind) => {
    const [before, after] = [severityIn(then, kind), severityIn(now, kind)];
    return RANK[after] < RANK[before] ? [`"${kind}" went from ${before} to ${after}`] : [];
  });
  const onlyIn = (a: string[] = [], b: string[] = []): string[] => a.filter((item) => !b.includes(item));
  const globs = [
    ...onlyIn(now.generated, then.generated).filter((glob) => !glob.startsWith('!')),
    ...onlyIn(then.generated, now.generated)
      .filter((glob) => glob.startsWith('!'))
      .map((glob) => glob.slice(1)),
  ];
  return [
    ...severities,
    ...globs.map((glob) => `"generated" now covers ${glob}`),
    ...looserLanes(then.lanes, now.lanes),
    then.literalOnly && !now.literalOnly && '"literalOnly" was turned off',
    now.allowDynamic && !then.allowDynamic && '"allowDynamic" was turned on',
    now.config !== then.config && `"config" now names ${now.config ?? 'the default'}`,
    !isDeepStrictEqual(now.evidence, then.evidence) && '"evidence" names other files',
  ].flatMap((detail) => (detail ? [loosened(SETTINGS_FILE, detail)] : []));
}

/** Splits today's baseline into the entries that stand and those that accept something that the base did not have. */
export function looserBaseline(
  then: BaselineEntry[],
  now: BaselineEntry[],
  baseHad: (entry: BaselineEntry) => boolean,
): { standing: BaselineEntry[]; problems: Problem[] } {
  const earlier = new Map(then.map((entry) => [entryKey(entry), entry]));
  const standing: BaselineEntry[] = [];
  const problems: Problem[] = [];
  for (const entry of now) {
    const old = earlier.get(entryKey(entry));
    if ((old && (entry.count ?? 1) <= (old.count ?? 1)) || baseHad(entry)) standing.push(entry);
    else {
      if (old) standing.push(old);
      problems.push(loosened(BASELINE_FILE, `it now accepts ${entry.kind}: ${fullTitle(entry)}`));
    }
  }
  return { standing, problems };
}
