import path from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { Attempt, Execution, Position, Run } from '../../model/evidence.js';
import type { LeafIdentity } from '../../model/identity.js';
import { supportProjects } from '../../model/projects.js';
import { pathsFrom } from '../config-rules.js';
import { errorTextCleaner } from '../error-text.js';
import { filtersOf, parsePlaywrightArgs, snapshotOptionOf } from '../playwright-args.js';
import { SNAPSHOT_MATCHER, SNAPSHOT_WRITTEN, sourceLineAt } from '../snapshot-steps.js';
import { identifier } from '../suite-tests.js';
import { bareText, causeByPlace, errorOfStep, framesOf, type Sites } from './json-errors.js';
import { entriesOf, type JsonEntry, type JsonError, type JsonReport, type JsonTest } from './json-report.js';
import { importedRun, type LocalCheckout, localPath, NO_HASHES, type ReportOrigin, slashed } from './origin.js';
import { shardSetOf, subjectOf, type UnnumberedRun } from './repetitions.js';

/** merge-reports appends to the id of a test that it meets again. */
const ID_LENGTH = 41;

function isMerged({ config }: JsonReport): boolean {
  return config.projects.every(({ id }) => id === undefined);
}

function limitsOf(report: JsonReport): string[] {
  return [
    `A Playwright JSON report ${NO_HASHES}`,
    "A Playwright JSON report has no steps: assertions were not counted, and hook failures are told only by an error's location.",
    !report.config.argv?.length &&
      'The JSON report does not give its command line, so a run that ignored snapshots goes unnoticed.',
    isMerged(report) &&
      'A merged JSON report names neither its config nor its shards, and cannot always prove repetitions. The blob reports can.',
  ].filter((limit) => limit !== false);
}

function statusOf({ errors, stats }: JsonReport, entries: JsonEntry[]): Run['status'] {
  if (errors.length > 0 || stats.unexpected > 0) return 'failed';
  const interrupted = entries.some(({ test }) => test.results.some(({ status }) => status === 'interrupted'));
  return interrupted ? 'interrupted' : 'passed';
}

/** A spec's id is that of its first test, and differs between repetitions. The others have only their order. */
function marksOf(report: JsonReport, executions: Map<Execution, JsonEntry>): Map<Execution, string> {
  const { shard, projects } = report.config;
  const merged = isMerged(report) && groupBy(projects, ({ name }) => [name]);
  const seen = new Map<string, string[]>();
  const marks = new Map<Execution, string>();
  for (const [execution, { spec, test }] of executions) {
    const earlier = seen.get(subjectOf(execution)) ?? [];
    // A merged report lists a project once for each blob, and two blobs may hold the same repetition.
    const mayRecur = merged && merged.get(test.projectName)?.length !== 1;
    const id = spec.tests[0] === test ? spec.id?.slice(0, ID_LENGTH) : undefined;
    const mark = id ?? (mayRecur ? earlier[0] : undefined) ?? `${shard?.current} ${earlier.length}`;
    earlier.push(mark);
    seen.set(subjectOf(execution), earlier);
    marks.set(execution, mark);
  }
  return marks;
}

/** The setting, if any, under which snapshots were not compared. The report has no steps that would say whose. */
function snapshotSettingOf(
  { config }: JsonReport,
  entries: JsonEntry[],
  { configDir, rules }: LocalCheckout,
  { checks }: Sites,
): string | undefined {
  const { updateSnapshots = '' } = config;
  const output = entries.flatMap(({ test }) => test.results).flatMap(({ stdout }) => stdout);
  const wrote = updateSnapshots === 'missing' && output.some(({ text = '' }) => SNAPSHOT_WRITTEN.test(text));
  if (wrote || /^(all|changed)$/.test(updateSnapshots)) return `updateSnapshots: ${updateSnapshots}`;
  const support = supportProjects(rules);
  if (!rules.projects.every(({ id, ignoresSnapshots }) => ignoresSnapshots || support.has(id))) return undefined;
  const lines = checks.map((check) => sourceLineAt({ ...check, file: path.resolve(configDir, check.file) }));
  return lines.some((line) => SNAPSHOT_MATCHER.test(line)) ? 'ignoreSnapshots' : undefined;
}

/** Converts Playwright's JSON report. Throws the reason if it can prove nothing. */
export function runOfJson(report: JsonReport, id: string, checkout: LocalCheckout, sites: Sites): UnnumberedRun {
  const { config } = report;
  const entries = entriesOf(report);
  const { argv = [] } = config;
  const args = parsePlaywrightArgs(argv.includes('test') ? argv.slice(argv.indexOf('test') + 1) : []);
  const nothingRan = entries.length > 0 && entries.every(({ test }) => test.results.length === 0);
  if (args.options.has('--list') || (nothingRan && report.errors.length === 0))
    throw new Error('it only lists tests, as --list does; none of them ran');

  const origin: ReportOrigin = {
    rootDir: config.rootDir,
    configFile: isMerged(report) ? undefined : config.configFile ? slashed(config.configFile) : null,
    version: config.version,
  };
  const local = (file: string): string => localPath(file, origin, checkout);
  const relative = pathsFrom(checkout.configDir);
  const placed = (at: Position): Position => ({ ...at, file: relative(local(at.file)) });
  const identify = identifier(checkout.configDir);
  const clean = errorTextCleaner(
    origin.configFile ? path.posix.dirname(origin.configFile) : checkout.configDir,
    [config.webServer, ...config.filteredProjects.map(({ use }) => use)],
    checkout.configDir,
  );
  const describe = (error: JsonError): Run['errors'][number] => ({
    message: clean(bareText(error)),
    ...(error.location && { at: placed(error.location) }),
  });
  const attemptOf = (result: JsonTest['results'][number], leaf: LeafIdentity): Attempt => ({
    status: result.status,
    failures: (result.errors.length === 0 && result.error ? [result.error] : result.errors).map((each, index) => {
      const described = describe(each);
      const place = {
        at: described.at,
        frames: framesOf(each).map(placed),
        ofStep: index === 0 ? errorOfStep(result) : undefined,
      };
      return { cause: causeByPlace(bareText(each), place, leaf, sites), ...described };
    }),
  });

  const executions = new Map(
    entries.map((entry): [Execution, JsonEntry] => {
      const { file, titlePath, spec, test } = entry;
      const leaf = identify(local(file), titlePath, { ...spec, file: local(spec.file) });
      const attempts = test.results.map((result) => attemptOf(result, leaf));
      const project = test.projectId ?? test.projectName;
      return [{ ...leaf, project, repetition: 0, expectedStatus: test.expectedStatus, attempts }, entry];
    }),
  );
  const run = importedRun(
    {
      id,
      importedFrom: 'playwright-json',
      limits: limitsOf(report),
      startedAt: report.stats.startTime,
      status: statusOf(report, entries),
      selection: { filters: filtersOf(args, config.version), ...(config.shard && { shard: config.shard }) },
      snapshotOption: snapshotOptionOf(args) ?? snapshotSettingOf(report, entries, checkout, sites),
      errors: report.errors.map(describe),
      executions: [...executions.keys()],
    },
    origin,
    checkout,
  );
  return { run, shardSet: shardSetOf(run, args), marks: marksOf(report, executions) };
}
