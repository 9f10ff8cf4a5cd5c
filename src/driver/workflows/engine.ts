import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { artifactText, requireFree } from '../../checks/workflows/artifacts.js';
import { writeAtomically } from '../../host/atomic-write.js';
import { openProject, type Project } from '../../project/project.js';
import { agentFrom } from '../agents/create-agent.js';
import { redactorFor } from '../agents/secrets.js';
import { resolveExecutionMode } from '../execution-mode.js';
import { refuse } from '../messages.js';
import { insideProject } from '../paths.js';
import { loadTeaConfig, type TeaConfig } from '../tea/config.js';
import { workflowCustomization } from '../tea/customization.js';
import { ci } from './ci.js';
import { design, framework, nfr, trace } from './definitions.js';
import { review } from './review.js';
import { runWorkers, unitPrompt } from './workers.js';
import type { Workflow, WorkflowOptions, WorkflowResult } from './workflow.js';

const WORKFLOWS = new Map<string, Workflow>(Object.entries({ review, trace, nfr, design, framework, ci }));

async function open(
  name: string,
  options: WorkflowOptions,
): Promise<{ definition: Workflow; project: Project; tea: TeaConfig; shared: object }> {
  const definition = WORKFLOWS.get(name) ?? refuse(`The workflow must be one of ${[...WORKFLOWS.keys()].join(', ')}.`);
  const project = await openProject(options);
  const tea = loadTeaConfig(project.root);
  const skill = `bmad-testarch-${['review', 'design'].includes(name) ? 'test-' : ''}${name}`;
  const { inputs: _inputs, unusable_criteria: _unusable, ...guidance } = workflowCustomization(project.root, skill);
  const shared = { request: options.request, paths: project.paths, language: tea.document_output_language, guidance };
  return { definition, project, tea, shared };
}

/** The prompts that `workflow` would give, as `--agent none` prints them. It writes nothing and starts no agent. */
export async function previewWorkflow(name: string, options: WorkflowOptions = {}): Promise<string> {
  const { definition, project, shared } = await open(name, options);
  const units = definition.units(await definition.gather(project, options));
  return units.map((unit) => unitPrompt(unit, shared)).join('\n---\n\n');
}

/**
 * Runs one of TEA's workflows, and writes its artifacts.
 * @throws LeafproofError for bad options or configuration, or with the code `agent` if the agent or its output failed.
 */
export async function workflow(name: string, options: WorkflowOptions = {}): Promise<WorkflowResult> {
  const { definition, project, tea, shared } = await open(name, options);
  const { root } = project;
  const levels = definition.statuses.map((status) => status.toLowerCase().replaceAll(' ', '-'));
  const levelOf = (status: string): number => levels.indexOf(status.toLowerCase().replaceAll(' ', '-'));
  const failsFrom = levelOf(options.failOn ?? definition.failOn);
  if (failsFrom < 1) refuse(`--fail-on takes ${levels.slice(1).join(' or ')} for ${name}.`);
  if (definition.needsAgent && !options.agent) refuse(`The ${name} workflow needs --agent.`);
  const agent = options.agent && agentFrom({ ...options, agent: options.agent });
  const redactor = redactorFor(agent ?? {}, project);
  const facts = await definition.gather(project, options);
  const folder = insideProject(root, options.outputDir ?? tea.test_artifacts, '--output-dir');
  const placeOf = (artifact: string): string => path.posix.join(folder, artifact);
  for (const artifact of definition.artifacts(facts)) requireFree(root, placeOf(artifact), name);

  const units = definition.units(facts);
  let work: Awaited<ReturnType<typeof runWorkers>> = { outputs: new Map(), edits: new Map() };
  if (agent && units.length > 0) {
    const wanted = { configured: tea.tea_execution_mode, probe: tea.tea_capability_probe };
    const { mode, why } = await resolveExecutionMode({ ...wanted, request: options.request ?? '' }, agent);
    const logs = placeOf(`workflow-cli/${name}-${randomUUID()}`);
    options.log?.(`Execution mode: ${mode} (${why}); evidence in ${logs}`);
    work = await runWorkers(units, { project, agent, mode, shared, redactor, logFolder: path.join(root, logs) });
  }

  const { status, summary, artifacts, files = [] } = await definition.conclude(facts, work.outputs, work.edits);
  const writes = new Map<string, string | Buffer>();
  for (const [file, content] of files) if (content !== null) writes.set(file, content);
  for (const [artifact, content] of Object.entries(artifacts))
    writes.set(placeOf(artifact), artifactText(name, redactor.redactData(content)));
  // All are checked before any is written, and again now, since an agent takes minutes.
  for (const [file, content] of writes) requireFree(root, insideProject(root, file, 'The file'), name, content);
  for (const [file, content] of writes) writeAtomically(path.join(root, file), content);
  const passed = levelOf(status) < failsFrom;
  return { workflow: name, status, passed, summary: summary.map(redactor.redact), files: [...writes.keys()].sort() };
}
