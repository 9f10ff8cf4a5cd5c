import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { citationSchema } from '../../checks/workflows/citations.js';
import { checkDesign, risksSchema, type TestDesign, testPlanSchema } from '../../checks/workflows/design.js';
import { type Assessment, assess, assessmentSchema, GATE_STATUSES } from '../../checks/workflows/nfr.js';
import { proveScaffold } from '../../checks/workflows/scaffold.js';
import * as tracing from '../../checks/workflows/trace.js';
import { supportedCli } from '../../host/playwright.js';
import type { Story } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { agentFrom } from '../agents/create-agent.js';
import { refuse } from '../messages.js';
import type { Workflow } from './workflow.js';

const GATED = { needsAgent: true, statuses: GATE_STATUSES, failOn: 'FAIL' };
const storyOf = ({ story }: Project): Story => story ?? refuse('This workflow needs --story.');

export const trace: Workflow<tracing.TraceFacts, tracing.TraceAdvice> = {
  ...GATED,
  needsAgent: false,
  artifacts: () => ['traceability-matrix.md', 'gate-decision.json'],
  gather: (project, options) => tracing.gatherTrace(project.root, storyOf(project), options),
  units(facts) {
    const input = { criteria: tracing.coverageOf(facts), tests: tracing.unmappedTests(facts.verdict) };
    const criterion = z.enum(facts.story.criteria.map(({ id }) => id));
    const test = z.string().refine((title) => input.tests.includes(title), 'it is none of the listed tests');
    const mappings = z.array(z.object({ criterion, test, assertion: citationSchema }));
    const gaps = z.array(z.object({ criterion, advice: z.string() }));
    const map =
      'Read each listed test. Map it to a criterion only if its assertions establish all of it, and cite one.';
    const advise = 'For each criterion that is still not fully covered, say which test is missing or needs repair.';
    return [
      { id: 'map', prompt: map, input, output: z.object({ mappings }) },
      { id: 'gaps', needs: ['map'], prompt: advise, input: input.criteria, output: z.object({ gaps }) },
    ];
  },
  conclude: (facts, outputs) => tracing.traceGate(facts, Object.assign({}, ...outputs.values())),
};

export const nfr: Workflow<Story | undefined, Assessment> = {
  ...GATED,
  failOn: 'CONCERNS',
  artifacts: () => ['nfr-assessment.md'],
  gather: async ({ story }) => story,
  units: (input) =>
    ['security', 'performance', 'reliability', 'maintainability'].map((id) => {
      const prompt = `Assess ${id} from the given paths, or else the whole project. Give one finding for each ${id} requirement that it states. Cite its threshold, and the measurements or code that show whether it is met. Guess neither.`;
      return { id, prompt, input, output: assessmentSchema };
    }),
  conclude(_story, outputs) {
    const { report, ...gate } = assess(outputs);
    return { ...gate, artifacts: { 'nfr-assessment.md': report } };
  },
};

const RISKS =
  'List what could go wrong with this story, as R-1, R-2 and so on. Rate probability and impact from 1 to 3.';
const PLAN =
  'Plan tests, each at the lowest level that can show its point. Every criterion needs one, and so does every risk whose probability × impact is 6 or more.';
const designFile = ({ file }: Story): string => `test-design-epic-${path.parse(file).name.replace(/^epic-/i, '')}.md`;

export const design: Workflow<Story, TestDesign> = {
  ...GATED,
  artifacts: (story) => [designFile(story)],
  gather: async (project) => storyOf(project),
  units: (input) => [
    { id: 'risks', prompt: RISKS, input, output: risksSchema },
    { id: 'plan', needs: ['risks'], prompt: PLAN, input, output: testPlanSchema },
  ],
  conclude(story, outputs) {
    const { gaps, report } = checkDesign(story, Object.assign({}, ...outputs.values()));
    return { status: gaps.length > 0 ? 'FAIL' : 'PASS', summary: gaps, artifacts: { [designFile(story)]: report } };
  },
};

const SCAFFOLD = {
  config: [
    /^playwright\.config\.[cm]?[jt]s$/,
    "Write playwright.config.ts for this project's stack: testDir `tests`, a `webServer` if it serves pages, and limits of 15 s for an action, 30 s for a navigation and 60 s for a test.",
  ],
  fixtures: [
    /^tests\/support\//,
    'Write fixtures that clean up after themselves, and data factories, in tests/support.',
  ],
  samples: [
    /^tests\/(?!support\/)/,
    'Write tests/README.md, and a few specs in tests that use the fixtures and assert on what the product does today. All must pass. Skip none.',
  ],
} as const;

export const framework: Workflow<Project> = {
  ...GATED,
  artifacts: () => ['framework-setup-progress.md'],
  async gather(project, { agent, ...options }) {
    if (project.config.file) refuse(`${project.config.file} exists, and the framework workflow will not replace it.`);
    if (!supportedCli(project.root)) refuse('Install @playwright/test first, so that the scaffold can be run.');
    return { ...project, env: agent && agentFrom({ ...options, agent }).testEnv };
  },
  units: ({ root }) =>
    Object.entries(SCAFFOLD).map(([id, [place, duty]], index) => ({
      id,
      needs: Object.keys(SCAFFOLD).slice(0, index),
      prompt: `${duty} Change no file that exists, and use only installed packages.`,
      mayEdit: (file) => place.test(file) && !fs.existsSync(path.join(root, file)),
      output: z.object({ notes: z.string().describe('What the later units need to know.') }),
    })),
  async conclude(project, _outputs, edits) {
    const { report, ...result } = await proveScaffold(project, edits);
    const files = result.status === 'PASS' ? edits : undefined;
    return { ...result, files, artifacts: { 'framework-setup-progress.md': report } };
  },
};
