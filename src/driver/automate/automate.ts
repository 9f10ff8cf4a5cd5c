import path from 'node:path';
import { writeAtomically } from '../../host/atomic-write.js';
import { withLock } from '../../host/lock.js';
import { configPath } from '../../host/playwright.js';
import { temporaryRoot } from '../../host/temporary.js';
import { relativePath } from '../../model/paths.js';
import { playwrightIn, realRoot } from '../../project/project.js';
import { loadRules } from '../../workspace/listing.js';
import { type AgentChoice, agentFrom } from '../agents/create-agent.js';
import { jsonText } from '../agents/log-folder.js';
import { redactorFor } from '../agents/secrets.js';
import { refuse } from '../messages.js';
import { guardResultFile, insideProject } from '../paths.js';
import { create } from './create.js';
import { edit } from './edit.js';
import { EvidenceFolder } from './evidence-folder.js';
import { type AutomateOptions, type ResolvedOptions, resolveOptions } from './options.js';
import { buildPrompt, WORKERS } from './prompt.js';
import type { AutomateResult, OperationResult } from './result.js';
import type { Session } from './session.js';
import { validate } from './validate.js';

/** The inputs and artifacts that the result file must not replace. */
function protectedPaths({ project, targets, checkpointFile, guidance }: ResolvedOptions, testDirs: string[]): string[] {
  const { root, config, story } = project;
  const configFile = config.file ? [relativePath(root, configPath(config))] : [];
  const inputs = [...targets, ...(story ? [story.file] : []), ...configFile, 'package.json', ...guidance.inputs];
  return [checkpointFile, ...inputs, '_bmad', ...testDirs.filter((folder) => folder !== '.')];
}

function perform(session: Session): Promise<OperationResult> {
  const { operation, existing } = session;
  if (existing && operation === 'validate') return validate(session, existing);
  return existing && operation === 'edit' ? edit(session, existing) : create(session);
}

/** The prompts that `automate` would give, as `--agent none` prints them. It writes nothing and starts nothing. */
export async function previewPrompt(options: Omit<AutomateOptions, keyof AgentChoice>): Promise<string> {
  const resolved = await resolveOptions(options);
  const workers = resolved.operation === 'validate' || resolved.operation === 'edit' ? [resolved.operation] : WORKERS;
  return workers.map((worker) => buildPrompt({ ...resolved, worker })).join('\n\n---\n\n');
}

/**
 * Has an agent write tests, then runs and judges them. It succeeded exactly when `remainingFailures` is empty.
 * @throws LeafproofError for bad options or configuration, or with the code `agent` if the agent or its output failed.
 */
export async function automate(options: AutomateOptions): Promise<AutomateResult> {
  // Validate changes neither a test nor a checkpoint. Any other two would write over each other's.
  if (options.operation === 'validate') return runOperation(options);
  const whileHeld = (pid: number): never =>
    refuse(`Process ${pid} is already running automate in this project. Wait for it, or end it.`);
  return withLock({ folder: temporaryRoot(), key: realRoot(options.projectRoot), whileHeld }, () =>
    runOperation(options),
  );
}

async function runOperation(options: AutomateOptions): Promise<AutomateResult> {
  const resolved = await resolveOptions(options);
  const agent = agentFrom(options);
  const { id: requestId, mode, modeSelection, operation, tea } = resolved;
  const { root, config } = resolved.project;
  const project = { ...resolved.project, env: agent.testEnv };
  const usualParent = path.posix.join(tea.test_artifacts, 'automate-cli');
  const parent = insideProject(root, options.evidenceDir ?? usualParent, 'evidence folder');
  const rules = await loadRules(playwrightIn(project));
  const testDirOf = ({ testDir }: { testDir: string }): string => relativePath(root, path.resolve(config.dir, testDir));
  const testDirs = [...new Set(rules.projects.map(testDirOf))];
  const resultFile = (artifacts: string[]): string | undefined => {
    const file = options.json && insideProject(root, options.json, 'result file');
    if (file) guardResultFile(root, file, [...protectedPaths(resolved, testDirs), usualParent, ...artifacts]);
    return file && path.join(root, file);
  };
  // A bad --json is refused before any agent is paid for.
  resultFile([]);

  const redactor = redactorFor(agent, project);
  const log = (line: string): void => options.log?.(redactor.redact(line));
  const evidence = new EvidenceFolder(root, path.join(parent, requestId), agent, redactor);
  log(`${operation} in ${mode} mode (${modeSelection}); evidence in ${evidence.folder}`);
  const session = { ...resolved, project, agent, redactor, rules, testDirs, evidence, log };
  const outcome = await perform(session).catch((error) => {
    evidence.finishAsFailed();
    throw error;
  });
  const generation = { requestId, mode, operation, summaryPath: resolved.checkpointFile, ...outcome };
  evidence.finish(generation);

  const remainingFailures = outcome.remainingFailures.map(redactor.redact);
  const result = { ...generation, remainingFailures, modeSelection, evidenceDir: evidence.folder, agent: agent.name };
  const file = resultFile([evidence.folder, ...outcome.generatedFiles, outcome.validationReportPath ?? []].flat());
  if (file) writeAtomically(file, jsonText(result));
  return result;
}
