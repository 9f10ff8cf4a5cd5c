import path from 'node:path';
import { fenced } from '../../model/markdown.js';
import { manifestFile } from '../agents/collect-work.js';
import type { Guidance } from '../tea/guidance.js';
import { DUTIES, LITERAL_RULE, MODE_RULES, RULES, STRENGTHEN, type Worker, WRITING_RULES } from './duties.js';
import type { ResolvedOptions } from './options.js';

export const WORKERS = ['api', 'e2e'] as const;

export interface WorkUnit {
  worker: Worker;
  /** Generated so far. */
  files?: string[];
  /** What leafproof's own run found. */
  findings?: string[];
  /** The mutants that the tests did not notice. */
  survivors?: string[];
  round?: number;
}

/** `root` is where the agent sees the project. */
type PromptTask = ResolvedOptions & WorkUnit & { testDirs?: string[]; root?: string };

const MANIFEST = `{
  "files": ["tests/api/voucher.spec.ts"],
  "summary": "What you did, in a sentence or two.",
  "failures": [{ "title": "The test's title", "cause": "product-defect", "detail": "What is wrong." }]
}`;

const MAX_SURVIVORS = 50;
const FOR_ANY_SKILL = /_language$|^test_(stack_type|framework)$/;
const FOR_TEA_SKILL = /^tea_(use_|browser_|pact_)|^(user_name|use_mcp_healing)$/;

/** Leaves out what leafproof acts on itself, and what only TEA's skill reads unless that is in use. */
function settings({ config, skill }: Guidance): string {
  const isRead = (name: string): boolean =>
    FOR_ANY_SKILL.test(name) || Boolean(skill.folder && FOR_TEA_SKILL.test(name));
  return JSON.stringify(config, Object.keys(config).filter(isRead), 2);
}

function section(title: string, parts: string[]): string[] {
  return parts.length > 0 ? [`## ${title}`, ...parts] : [];
}

function quoted(title: string, texts: string[]): string[] {
  const filled = texts.map((text) => text.trimEnd()).filter(Boolean);
  return section(title, filled.map(fenced));
}

function manifestPath({ root = '' }: PromptTask, worker: string): string {
  return path.join(root, manifestFile(worker));
}

function header(task: PromptTask): string {
  return [
    `Request id: ${task.id}`,
    `Mode: ${task.mode}`,
    `Operation: ${task.operation}`,
    `Work unit: ${task.worker}`,
    `Manifest: ${manifestPath(task, task.worker)}`,
    ...(task.round ? [`Repair round: ${task.round}`] : []),
  ].join('\n');
}

function rules(task: PromptTask): string {
  const all = [...RULES];
  if (task.worker !== 'validate' && task.worker !== 'edit') {
    all.push(...WRITING_RULES, MODE_RULES[task.mode]);
    if (task.literalOnly) all.push(LITERAL_RULE);
    if (task.mode === 'red') {
      const next = task.guidance.unusable_criteria === 'halt' ? 'stop' : 'go on with the others';
      all.push(
        `If a criterion is too vague to test, invent nothing: report a \`blocker\` with its id as the title, and ${next}.`,
      );
    }
  }
  return all.map((rule) => `- ${rule}`).join('\n');
}

function manifest({ worker }: PromptTask): string[] {
  const where = worker === 'lead' ? 'Each teammate writes this JSON to its path' : 'Last, write this JSON to the path';
  return [
    `${where} given above. \`files\` lists every file written, relative to the project root, apart from the manifest. An empty \`files\` list is right when a unit has nothing to test. \`failures\` is optional; a \`cause\` is \`test-defect\`, \`product-defect\` or \`blocker\`.`,
    fenced(MANIFEST),
  ];
}

function skill({ skill: { text, folder }, knowledge }: Guidance): string[] {
  const location = folder
    ? [`Its other files are in ${JSON.stringify(folder)}. Its customization is resolved here.`]
    : [];
  return [
    ...section('Skill', [...location, fenced(text.trimEnd())]),
    ...quoted('Knowledge to read when needed', [knowledge.map((one) => `${one.file}: ${one.description}`).join('\n')]),
  ];
}

export function buildPrompt(task: PromptTask): string {
  const { targets, testDirs = [], checkpointFile: checkpoint, files, guidance, survivors = [] } = task;
  const { story } = task.project;
  const team = task.worker === 'lead' ? WORKERS : [];
  const paths = { story: story?.file, targets, testDirs, checkpoint, generatedFiles: files };
  const teammates = team.map((unit) => `- ${unit} writes its manifest to ${manifestPath(task, unit)}`);
  const parts = [
    '# Playwright tests for leafproof to prove',
    header(task),
    ...section('Your duty', [survivors.length > 0 ? STRENGTHEN : DUTIES[task.worker]]),
    ...section('Team', teammates),
    ...section('Rules', [rules(task)]),
    ...quoted('Steps to take first', guidance.activation_steps_prepend),
    ...quoted('Facts to keep in mind', guidance.persistent_facts),
    ...quoted('Configuration', [settings(guidance)]),
    ...quoted('Steps to take before the work', guidance.activation_steps_append),
    ...skill(guidance),
    ...quoted('Request', [task.request]),
    ...quoted('Paths, relative to the project root', [JSON.stringify(paths, null, 2)]),
    ...quoted('Acceptance criteria', story?.criteria.map(({ id, text }) => `${id}: ${text}`) ?? []),
    ...quoted("Findings of leafproof's own run", task.findings ?? []),
    ...quoted('Surviving mutants', survivors.slice(0, MAX_SURVIVORS)),
    ...quoted('Steps to take when the work is done', [guidance.on_complete].flat()),
    ...section('Manifest format', manifest(task)),
  ];
  return `${parts.join('\n\n')}\n`;
}
