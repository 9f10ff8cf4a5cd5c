import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../host/files.js';
import { repositoryRoot } from '../../host/git.js';
import { relativePath } from '../../model/paths.js';
import { evidenceFolder } from '../../reporter/evidence-folder.js';

const SHARDS = 'leafproof-report/shards';

/** A word that a POSIX shell reads back unchanged. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A leafproof command for someone to run, in `folder` if that is not where they are. */
export function commandLine(words: string[], folder = '.'): string {
  const command = ['npx', 'leafproof', ...words.map(shellWord)].join(' ');
  return folder === '.' ? command : `cd ${shellWord(folder)} && ${command}`;
}

export interface CiStep {
  /** The CI system's name, or `shell` if the repository has none that is known. */
  system: string;
  /** Only if the CI shards: how to bring the shards' evidence to one job. */
  first?: string[];
  /** What to add after the step that runs Playwright, or to that job. */
  step: string;
  /** Only if GitHub or GitLab shards: a whole pipeline that does all this. */
  pipeline?: string;
}

const yaml = (command: string): string => (/^[\w ./&=-]+$/.test(command) ? command : JSON.stringify(command));

/** Each system, the path that gives it away, and its step. */
const SYSTEMS: [string, string, (command: string) => string][] = [
  ['GitHub Actions', '.github/workflows', (it) => `- run: ${yaml(it)}\n  if: \${{ !cancelled() }}`],
  ['GitLab CI', '.gitlab-ci.yml', (it) => `- ${yaml(it)} # in the job's script, not after_script`],
  ['Azure Pipelines', 'azure-pipelines.yml', (it) => `- script: ${yaml(it)}\n  condition: succeededOrFailed()`],
  ['CircleCI', '.circleci/config.yml', (it) => `- run:\n    command: ${yaml(it)}\n    when: always`],
  ['Bitbucket Pipelines', 'bitbucket-pipelines.yml', (it) => `- ${yaml(it)}`],
  ['Jenkins', 'Jenkinsfile', (it) => `sh '${it.replace(/['\\]/g, '\\$&')}'`],
];

/** Whether the CI file at `place`, or one in that folder, splits the run. Comments do not count. */
function hasShards(place: string): boolean {
  if (isFolder(place)) return fs.readdirSync(place).some((name) => hasShards(path.join(place, name)));
  return fs.existsSync(place) && /^(?!\s*(#|\/\/)).*--shard\b/m.test(fs.readFileSync(place, 'utf8'));
}

/** The step that verifies a run, for each CI system that the repository has. */
export function ciSteps(root: string, configDir: string, config: string | undefined): CiStep[] {
  const top = repositoryRoot(root) ?? root;
  const verify = (...flags: string[]): string =>
    commandLine(['verify', ...(config ? ['--config', config] : []), ...flags], relativePath(top, root));
  const [keep, into] = [evidenceFolder(configDir), path.join(root, SHARDS)].map((it) => relativePath(top, it));
  const steps = SYSTEMS.filter(([, marker]) => fs.existsSync(path.join(top, marker))).map(([system, marker, write]) => {
    if (!hasShards(path.join(top, marker))) return { system, step: write(verify()) };
    const first = [
      `In each shard's job, upload ${keep} under a name of its own, also when tests fail.`,
      'Add a job that runs after all shards, even failed ones, on the same commit with its packages installed.',
      `There, download every shard's upload into ${into}.`,
    ];
    return { system, first, step: write(verify('--evidence', SHARDS)) };
  });
  return steps.length > 0 ? steps : [{ system: 'shell', step: verify() }];
}
