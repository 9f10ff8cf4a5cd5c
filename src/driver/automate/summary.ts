import { prose } from '../../model/markdown.js';
import type { Checkpoint } from './checkpoint.js';
import type { Session } from './session.js';

const [START, END] = ['<!-- leafproof:start -->', '<!-- leafproof:end -->'];
export const OWN_ACCOUNT = "The agent's own account";

/** Users' and agents' words, as text under each heading that has any. */
export function sections(parts: Record<string, string[]>): string {
  return Object.entries(parts)
    .filter(([, items]) => items.length > 0)
    .map(([heading, items]) => `## ${heading}\n\n${items.map((item) => `- ${prose(item)}\n`).join('')}\n`)
    .join('');
}

/** Rewrites leafproof's part of the summary, and keeps whatever else the body holds. */
export function summarise(
  checkpoint: Checkpoint,
  { mode, request, targets, project, redactor }: Session,
  parts: Record<string, string[]> = {},
): void {
  const all = {
    Request: [request].filter(Boolean),
    Story: project.story ? [project.story.file] : [],
    'Acceptance criteria': project.story?.criteria.map(({ id, text }) => `${id}: ${text}`) ?? [],
    Targets: targets,
    ...parts,
  };
  const own = `${START}\n\n${sections(redactor.redactData(all))}${END}`;
  const body = checkpoint.body.trim()
    ? checkpoint.body
    : `\n# ${mode === 'red' ? 'ATDD checklist' : 'Automation summary'}\n`;
  const [from, to] = [body.indexOf(START), body.indexOf(END)];
  checkpoint.body =
    from >= 0 && to > from ? body.slice(0, from) + own + body.slice(to + END.length) : `${body}\n${own}\n`;
}
