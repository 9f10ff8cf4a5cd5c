// The only changes that may leave a verdict green. Nothing here comes from leafproof's own code.
// A row is: why it is harmless, the shape of the changed part, and optionally what else must hold.

const isDrop = ({ how, to }) => how === 'drop' || to?.length === 0;

const ANY_FORMAT = [
  ['it says the same twice', /./, ({ how }) => how === 'duplicate'],
  ['it holds the same data', /^file$/, ({ how }) => how === 'rewrite'],
];

const EVIDENCE = [
  ['it only labels the run', /^(id|startedAt|job|git (folder|commit))\b/],
  ['it says why results are missing, and none is', /^selection (filters|shard)/],
  ['it exempts changed files, and none has changed', /^(outputs|git (untracked|ignoredSources))/],
  [
    'only the hash of an unchanged helper or app file is lost',
    /^(git|sources tests\/(shared.ts|teardown.ts|rows.json))$/,
    isDrop,
  ],
  ['it is about uncommitted files, and there are none', /^(unversioned|envFiles)$/],
  ['`sources` has this hash too', /^git tracked (tests\/|playwright)/],
  ['the count only decides a warning', / assertions$/],
  ['a lost step is counted as not measured, and none was guarded or failed', / expects\b/],
  ['it selects no test', /^rules (configFile|tags|globalScripts)/],
  ['a lone run has no other to agree with, and all results are there', /^rules /, ({ alone }) => alone],
  [
    'the other shard proves the setup test',
    /^executions \*( repetition| attempts( \*( status)?)?)?$/,
    (change) =>
      !change.alone &&
      change.data.executions[change.path[1]].project === 'setup' &&
      (isDrop(change) || change.to === 'skipped' || change.to > 0),
  ],
  ['a failed assertion is red whatever it says', / failures \* (message|at)/],
  ['either kind of assertion is red', / cause$/, ({ to }) => to === 'assertion'],
  ['a red run may end either way', /^status$/, ({ value, to }) => value === 'failed' && to === 'passed'],
];

const JSON_REPORT = [
  ['it does not bear on which tests ran', /^config (?!rootDir|configFile|projects$|shard \w)/],
  ['the config is loaded, not taken from the report', /^config projects$/],
  ['paths in the report are relative', /^config rootDir$/],
  ['it is a time', /(^| )(duration|startTime|timeout)$/],
  ['it is output or decoration', / (stdout|stderr|attachments|annotations|tags|steps|ok|workerIndex|parallelIndex)\b/],
  ['a suite is known by its title', /suites \* (file|line|column)$/],
  ['the project has both a name and an id', / tests \* project(Id|Name)$/],
  ['it is optional, and the other fields agree', /( specs \* id| results \* retry)$/],
  ['it repeats the first of `errors`', / results \* error(Location)?\b/],
  ['`error` still has the one error', / results \* errors( \*)?$/, isDrop],
  ['a failed assertion is red whatever it says', / errors \* message$/],
  ['it was empty', / (errors|specs)$/, ({ how, value }) => how === 'drop' && value.length === 0],
];

const BLOB = [
  ['it does not bear on which tests ran', /^(onBlobReportMetadata|onConfigure) params \w+ ?(?!rootDir$)/],
  ['the config is loaded, not taken from the report', /^onProject params project (?!suites|name)/],
  [
    'a suite is known by its title',
    /^onProject .* location/,
    ({ data, path }) => 'entries' in path.slice(0, path.indexOf('location')).reduce((inner, key) => inner[key], data),
  ],
  ['it is a step or output of a test that passed', /^on(StepBegin|StepEnd|StdIO|Attach)/],
  ['it is a time', / (duration|startTime|timeout)$/],
  ['it is decoration', / (annotations|tags|retries|workerIndex|parallelIndex)\b/],
];

const TABLES = { evidence: EVIDENCE, json: JSON_REPORT, blob: BLOB };

export const isHarmless = (format: string, change) =>
  [...ANY_FORMAT, ...TABLES[format]].some(([, shape, holds]) => shape.test(change.shape) && (holds?.(change) ?? true));

/** The losses from failing evidence that nothing else in it can show. */
export const isTraceless = (format: string, { shape }) => format === 'json' && shape === 'errors *';
