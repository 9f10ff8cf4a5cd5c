import type { Criterion } from '../../model/criteria.js';
import { CRITERION_ID, criterionId } from '../../model/criterion-id.js';
import { LeafproofError } from '../../model/errors.js';
import { type StoryLine, storyLines } from './lines.js';

const SECTION = /^[^\p{L}]*(acceptance criteri(a|on)|ACs)\b/iu;
const LEADING_ID = new RegExp(String.raw`^[[(]?${CRITERION_ID}[\])]?[\s:.)\u2013\u2014-]*`, 'iu');
const SCENARIO = /^(scenario|example)\b[^:]{0,20}:/i;
const LATER_STEP = /^(when|then|and|but)\b/i;

interface Draft {
  start: StoryLine;
  id?: string;
  parts: string[];
}

/** The lines under each "Acceptance Criteria" heading or label. */
function sectionsOf(lines: StoryLine[]): StoryLine[] {
  const inside: StoryLine[] = [];
  let opener: StoryLine | undefined;
  for (const [index, line] of lines.entries()) {
    if (opener && ends(opener, line, lines.slice(index + 1, index + 4))) opener = undefined;
    const isTitle = line.form === 'heading' || line.form === 'label' || /^acceptance criteria$/i.test(line.text);
    if (isTitle && SECTION.test(line.text)) opener = line;
    else if (opener) inside.push(line);
  }
  return inside;
}

function ends(opener: StoryLine, line: StoryLine, following: StoryLine[]): boolean {
  if (LEADING_ID.test(line.text) || SCENARIO.test(line.text)) return false;
  if (line.form === 'heading') return opener.form !== 'heading' || line.level <= opener.level;
  if (line.form !== 'label' || opener.form === 'heading' || line.indent > opener.indent) return false;
  // Another label of the same rank, unless it only names the scenario below it.
  return ![line, following.find(({ form }) => form !== 'blank')].some((step) =>
    /^(given|when|then|and)\b/i.test(step?.text ?? ''),
  );
}

/** Whether `line` begins a criterion of its own, rather than going on with `current`. */
function begins(line: StoryLine, current: Draft | undefined): boolean {
  const { start, parts = [], id } = current ?? {};
  if (start?.form === 'item' && line.indent > start.indent + 1) return false;
  // Under a heading or a label with an id, all that follows is that criterion's detail.
  if (id && start?.form !== 'item' && start?.form !== 'row') return false;
  if (SCENARIO.test(line.text)) return true;
  const hasSteps = parts.some((part) => /^given\b/i.test(part));
  const hasOutcome = parts.some((part) => /\bthen\b/i.test(part));
  if (/^given\b/i.test(line.text))
    return !start || hasOutcome || (line.form === 'item' && start.form === 'item' && (!hasSteps || parts.length === 1));
  if (line.form !== 'item') return false;
  const continuesSteps =
    hasSteps && LATER_STEP.test(line.text) && !(hasOutcome && /^when\b.*\bthen\b/i.test(line.text));
  return !continuesSteps;
}

function draftsOf(lines: StoryLine[], onlyWithIds: boolean): Draft[] {
  const drafts: Draft[] = [];
  let current: Draft | undefined;
  let afterBlank = false;
  for (const line of lines) {
    const [lead, number] = LEADING_ID.exec(line.text) ?? [];
    const id = number && criterionId(number);
    // Two lines may share an id where a heading is repeated as its own first line.
    if (lead && id && !(current?.id === id && current.start.form === 'heading')) {
      current = { start: line, id, parts: [line.text.slice(lead.length)] };
      drafts.push(current);
    } else if (
      line.form === 'heading' &&
      !(current?.start.form === 'heading' && line.level > current.start.level) &&
      !SCENARIO.test(line.text)
    ) {
      current = undefined;
    } else if (!onlyWithIds && begins(line, current)) {
      current = { start: line, parts: [line.text] };
      drafts.push(current);
    } else if (
      current?.start.form === 'item' &&
      afterBlank &&
      line.indent <= current.start.indent &&
      line.form !== 'blank' &&
      line.form !== 'item' &&
      !LATER_STEP.test(line.text)
    ) {
      current = undefined;
    } else current?.parts.push(line.text);
    afterBlank = line.form === 'blank';
  }
  return drafts;
}

/** A supplied id is kept. A criterion without one takes the lowest free number, in source order. */
export function readCriteria(markdown: string, file: string): Criterion[] {
  const lines = storyLines(markdown);
  const section = sectionsOf(lines);
  const drafts = section.length > 0 ? draftsOf(section, false) : draftsOf(lines, true);
  if (drafts.length === 0)
    throw new LeafproofError(
      'usage',
      `${file} has no acceptance criteria. List them, in UTF-8, under an "Acceptance Criteria" heading, or start each with an id such as AC-1.`,
    );

  const taken = new Map<string, number>();
  for (const { id, start } of drafts) {
    if (id && taken.has(id))
      throw new LeafproofError('usage', `${file} gives ${id} twice, on lines ${taken.get(id)} and ${start.number}.`);
    if (id) taken.set(id, start.number);
  }
  let free = 0;
  const nextFree = (): string => {
    do free++;
    while (taken.has(`AC-${free}`));
    return `AC-${free}`;
  };
  return drafts.map(({ id, parts, start }) => ({
    id: id ?? nextFree(),
    idSource: id ? 'supplied' : 'generated',
    text: parts.filter(Boolean).join(' '),
    line: start.number,
  }));
}
