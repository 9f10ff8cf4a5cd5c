import { holdsText } from '../../host/branches.js';
import { headCommit } from '../../host/git.js';
import { createRedactor, type Redactor } from '../../host/redactor.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Agent } from './agent.js';
import type { Edits } from './collect-work.js';

/** Knows the project's `.env` values and what the agent was given. */
export function redactorFor(agent: Pick<Agent, 'secrets'>, { root }: { root: string }): Redactor {
  const secrets = agent.secrets?.() ?? {};
  return createRedactor({ folder: root, env: { ...process.env, ...secrets }, names: Object.keys(secrets) });
}

/** Asks the user's repository, since the agent may have committed in its own. */
async function isCommitted({ tree: { repository }, version }: Workspace, value: string): Promise<boolean> {
  if (!repository) return false;
  const commit = version.commit ?? (await headCommit(repository));
  return commit !== null && holdsText(repository, commit, value);
}

/** Throws if an edit would spread a secret. One that its file held before, or that is committed, is no news. */
export async function refuseSecrets(
  edits: Edits,
  redactor: Redactor,
  workspace: Workspace,
  readOriginal: (file: string) => Buffer | null = () => null,
): Promise<void> {
  for (const [file, bytes] of edits) {
    for (const secret of redactor.secretsIn(`${file}\n${bytes ?? ''}`)) {
      const wasThere = redactor.secretsIn(String(readOriginal(file) ?? '')).includes(secret);
      if (wasThere || (await isCommitted(workspace, secret.value))) continue;
      throw new Error(`${file} holds the value of ${secret.name}. Code must read it from the environment.`);
    }
  }
}
