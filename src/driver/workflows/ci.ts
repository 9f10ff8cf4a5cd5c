import { z } from 'zod';
import { PIPELINE_FILES, pipelineText } from '../../checks/init/pipeline.js';
import { type NewPipeline, newPipeline } from '../../checks/init/pipeline-plan.js';
import { type Citation, citationSchema, citationText } from '../../checks/workflows/citations.js';
import { code } from '../../model/markdown.js';
import type { Workflow } from './workflow.js';

const prompt =
  "leafproof writes a pipeline that installs packages and browsers, and then starts Playwright in the project root. List the commands that must come between, such as a build or a migration, and cite what shows that each is needed. Leave out what the config's `webServer` or global setup does.";
const command = z.string().regex(/^(?!.*\$\{\{).+$/);
const output = z.object({ setup: z.array(citationSchema.extend({ command })) });

export const ci: Workflow<NewPipeline, { setup: (Citation & { command: string })[] }> = {
  needsAgent: false,
  statuses: ['PASS', 'FAIL'],
  failOn: 'FAIL',
  artifacts: () => ['ci-pipeline-progress.md'],
  gather: newPipeline,
  units: (input) => [{ id: 'pipeline', prompt, input, output }],
  conclude({ platform, plan }, outputs) {
    const steps = outputs.get('pipeline')?.setup ?? [];
    const text = pipelineText(platform, { ...plan, setup: steps.map((step) => step.command) });
    const summary = [`${PIPELINE_FILES[platform]} runs each lane in ${plan.shards} shards. Require its verify job.`];
    const reasons = steps.map((step) => `- First ${code(step.command)}, because of ${citationText(step)}`);
    const artifacts = { 'ci-pipeline-progress.md': ['# CI pipeline', ...summary, ...reasons].join('\n\n') };
    return { status: 'PASS', summary, artifacts, files: new Map([[PIPELINE_FILES[platform], text]]) };
  },
};
