import fs from 'node:fs';
import path from 'node:path';
import { repositoryRoot } from '../../host/git.js';
import { relativePath } from '../../model/paths.js';

/** A word that a POSIX shell reads back unchanged. */
function shellWord(word: string): string {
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
  /** What to add after the step that runs Playwright. */
  step: string;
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

/** The step that verifies a run, for each CI system that the repository has. */
export function ciSteps(root: string, config: string | undefined): CiStep[] {
  const top = repositoryRoot(root) ?? root;
  const command = commandLine(['verify', ...(config ? ['--config', config] : [])], relativePath(top, root));
  const steps = SYSTEMS.filter(([, marker]) => fs.existsSync(path.join(top, marker))).map(([system, , write]) => ({
    system,
    step: write(command),
  }));
  return steps.length > 0 ? steps : [{ system: 'shell', step: command }];
}
