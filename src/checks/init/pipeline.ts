// The sharded pipelines that `workflow ci` writes, `init` prints and docs/guides/ci.md shows.
import { stringify } from 'yaml';
import { LeafproofError } from '../../model/errors.js';
import { shellWord } from './ci-step.js';

export const PIPELINE_FILES = { github: '.github/workflows/test.yml', gitlab: '.gitlab-ci.yml' };
export type Platform = keyof typeof PIPELINE_FILES;

const PACKAGE_MANAGERS = {
  npm: { install: ['npm ci'], exec: 'npx' },
  'npm without a lock file': { install: ['npm install'], exec: 'npx' },
  pnpm: { install: ['corepack enable', 'pnpm install --frozen-lockfile'], exec: 'pnpm exec' },
  yarn: { install: ['corepack enable', 'yarn install --frozen-lockfile'], exec: 'yarn' },
};

export interface PipelinePlan {
  shards: number;
  lanes: string[];
  branch: string;
  packageManager: keyof typeof PACKAGE_MANAGERS;
  /** These two are from the repository's root: the project root, and the folder of the lock file. */
  folder: string;
  installIn: string;
  /** Where GitHub finds leafproof's action. */
  action: string;
  config?: string;
  /** Commands that the tests need first, such as a build. */
  setup: string[];
}

export const PLAIN_PLAN: PipelinePlan = {
  shards: 4,
  lanes: [],
  branch: 'main',
  packageManager: 'npm',
  folder: '.',
  installIn: '.',
  action: './node_modules/leafproof',
  setup: [],
};

const expression = (text: string): string => `\${{ ${text} }}`;
const configFlag = ({ config }: PipelinePlan): string => (config ? ` --config=${shellWord(config)}` : '');

function testCommands(plan: PipelinePlan, shard: string): string[] {
  const { exec } = PACKAGE_MANAGERS[plan.packageManager];
  // Only `run` knows a lane's filters and variables. It exits 1 for any one shard, so the last job decides.
  const test =
    plan.lanes.length > 0
      ? `${exec} leafproof run${configFlag(plan)} --lane="$LANE" -- --shard="${shard}" || [ $? -eq 1 ]`
      : `${exec} playwright test${configFlag(plan)} --shard="${shard}" --reporter=dot,leafproof/reporter`;
  return [`${exec} playwright install --with-deps`, ...plan.setup, test];
}

const BY_REVIEWER = [
  "github.event.action == 'labeled'",
  "github.event.label.name == 'test-changes-approved'",
  "github.event.sender.type == 'User'",
  'github.event.sender.id != github.event.pull_request.user.id',
].join(' && ');

function github(plan: PipelinePlan): object {
  const { shards, lanes, folder, installIn, config } = plan;
  const place = (where: string): object => (where === '.' ? {} : { 'working-directory': where });
  const prepare = (checkout?: object): object[] => [
    { uses: 'actions/checkout@v5', with: checkout },
    { uses: 'actions/setup-node@v5', with: { 'node-version': 22, 'package-manager-cache': false } },
    ...PACKAGE_MANAGERS[plan.packageManager].install.map((run) => ({ run, ...place(installIn) })),
  ];
  const upload = (name: string, path: string): object => ({
    uses: 'actions/upload-artifact@v4',
    if: 'always()',
    with: { name, path, overwrite: true },
  });
  const [evidence, report] = ['evidence', 'leafproof.html'].map((name) => `${expression('runner.temp')}/${name}`) as [
    string,
    string,
  ];
  const lane = lanes.length > 0 ? lanes : undefined;
  const test = {
    'runs-on': 'ubuntu-latest',
    strategy: { 'fail-fast': false, matrix: { lane, shard: Array.from({ length: shards }, (_, index) => index + 1) } },
    env: {
      LEAFPROOF_OUTPUT_DIR: `${expression('github.workspace')}/leafproof-report`,
      LANE: lane && expression('matrix.lane'),
    },
    steps: [
      ...prepare(),
      ...testCommands(plan, `${expression('matrix.shard')}/${shards}`).map((run) => ({ run, ...place(folder) })),
      upload(`leafproof-${expression('strategy.job-index')}`, 'leafproof-report'),
    ],
  };
  const inputs = {
    ...place(folder),
    config,
    evidence,
    // A merge queue has no `base_ref` and no labels. What it holds was approved as a pull request.
    since: expression("github.event.merge_group.base_sha || github.base_ref && format('origin/{0}', github.base_ref)"),
    approved: expression(`github.event_name == 'merge_group' || ${BY_REVIEWER}`),
    reports: report,
  };
  const steps = [
    ...prepare({ 'fetch-depth': 0 }),
    { uses: 'actions/download-artifact@v5', with: { pattern: 'leafproof-*', path: evidence } },
    { uses: plan.action, with: inputs },
    upload('verdict', report),
  ];
  const types = ['opened', 'synchronize', 'reopened', 'labeled', 'unlabeled'];
  return {
    name: 'Playwright',
    on: { push: { branches: [plan.branch] }, pull_request: { types }, merge_group: {} },
    permissions: { contents: 'read' },
    // GitHub counts a skipped required job as passed, so `verify` runs even if a shard failed or was cancelled.
    jobs: { test, verify: { needs: 'test', if: 'always()', 'runs-on': 'ubuntu-latest', steps } },
  };
}

function gitlab(plan: PipelinePlan): object {
  const { install, exec } = PACKAGE_MANAGERS[plan.packageManager];
  const enter = (where: string): string[] => (plan.folder === '.' ? [] : [`cd "$CI_PROJECT_DIR"/${shellWord(where)}`]);
  const test = (lane?: string): object => ({
    parallel: plan.shards,
    variables: lane && { LANE: { value: lane, expand: false } },
    script: testCommands(plan, '$CI_NODE_INDEX/$CI_NODE_TOTAL'),
    artifacts: { when: 'always', paths: ['leafproof-report'] },
  });
  const verify = [
    'set --',
    '# The first variable is set only in a merged results pipeline.',
    `base="\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"`,
    'if [ -n "$base" ]; then',
    '  set -- --since "$base"',
    '  if [ "$APPROVED_COMMIT" = "$CI_COMMIT_SHA" ]; then set -- "$@" --approved; fi',
    'fi',
    `${exec} leafproof verify${configFlag(plan)} --evidence "$LEAFPROOF_OUTPUT_DIR" --report "$CI_PROJECT_DIR/leafproof.html" "$@"\n`,
  ].join('\n');
  return {
    workflow: {
      rules: [
        { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' },
        { if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' },
      ],
    },
    variables: { LEAFPROOF_OUTPUT_DIR: '$CI_PROJECT_DIR/leafproof-report' },
    default: { image: 'node:22', before_script: [...enter(plan.installIn), ...install, ...enter(plan.folder)] },
    ...(plan.lanes.length > 0
      ? Object.fromEntries(plan.lanes.map((lane) => [`test ${lane}`, test(lane)]))
      : { test: test() }),
    verify: {
      stage: '.post',
      when: 'always',
      variables: { GIT_DEPTH: 0 },
      script: [verify],
      artifacts: { when: 'always', paths: ['leafproof.html'] },
    },
  };
}

/** Jobs that run each shard of each lane, and one that verifies them all. */
export function pipelineText(platform: Platform, plan: PipelinePlan): string {
  if (platform === 'github' && JSON.stringify(plan).includes('${{'))
    throw new LeafproofError('usage', 'A lane, path or command holds ${{, which GitHub would evaluate.');
  return stringify({ github, gitlab }[platform](plan), { lineWidth: 0, aliasDuplicateObjects: false });
}
