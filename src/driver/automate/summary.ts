import { prose } from '../../output/markdown-text.js';
import type { Checkpoint } from './checkpoint.js';
import type { Job } from './job.js';

const [START, END] = ['<!-- leafproof:start -->', '<!-- leafproof:end -->'];

/** Users' and agents' words, as text under a heading. Nothing if there are none. */
export function section(heading: string, items: string[]): string {
  return items.length > 0 ? `## ${heading}\n\n${items.map((item) => `- ${prose(item)}\n`).join('')}\n` : '';
}

/** Rewrites leafproof's part of the summary, and keeps whatever else the body holds. */
export function summarise(
  checkpoint: Checkpoint,
  { mode, request, targets, project }: Job,
  parts: Record<string, string[]> = {},
): void {
  const sections = {
    Request: [request].filter(Boolean),
    Story: project.story ? [project.story.file] : [],
    'Acceptance criteria': project.story?.criteria.map(({ id, text }) => `${id}: ${text}`) ?? [],
    Targets: targets,
    ...parts,
  };
  const own = `${START}\n\n${Object.entries(sections)
    .map(([heading, items]) => section(heading, items))
    .join('')}${END}`;
  const body = checkpoint.body.trim()
    ? checkpoint.body
    : `\n# ${mode === 'red' ? 'ATDD checklist' : 'Automation summary'}\n`;
  const [from, to] = [body.indexOf(START), body.indexOf(END)];
  checkpoint.body =
    from >= 0 && to > from ? body.slice(0, from) + own + body.slice(to + END.length) : `${body}\n${own}\n`;
}
