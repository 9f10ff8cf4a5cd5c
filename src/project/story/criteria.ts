import path from 'node:path';
import { inputBytes, reading } from '../../host/input-file.js';
import { LeafproofError } from '../../model/errors.js';
import { decodeText } from '../../model/json.js';
import { relativePath } from '../../model/paths.js';
import type { Criterion, Story } from '../../model/verdict.js';
import { type StoryLine, storyLines } from './lines.js';
import { criteriaSections } from './section.js';

const SCENARIO = /^(scenario|example)\b[^:]{0,20}:/i;
const GIVEN = /^given\b/i;
const LATER_STEP = /^(when|then|and|but)\b/i;

interface Draft {
  start: StoryLine;
  parts: string[];
  /** Whether a part is a Given, and whether one has a Then. */
  hasSteps: boolean;
  hasOutcome: boolean;
}

function extend(draft: Draft, { text }: StoryLine): void {
  draft.parts.push(text);
  draft.hasSteps ||= GIVEN.test(text);
  draft.hasOutcome ||= /\bthen\b/i.test(text);
}

/** A heading or paragraph with an id, or a numbered heading: all that follows is its detail. */
function isTitled({ id, form, text }: StoryLine): boolean {
  return form !== 'item' && form !== 'row' && (id !== undefined || (form === 'heading' && /^\d/.test(text)));
}

/** A plain heading is a criterion only if nothing under it is one. */
function mayBeGroup(start: StoryLine): boolean {
  return start.form === 'heading' && !isTitled(start) && !SCENARIO.test(start.text);
}

/** Whether `line`, which has no id, begins a criterion of its own rather than going on with `current`. */
function begins(line: StoryLine, current: Draft | undefined): boolean {
  const { start, parts = [], hasSteps = false, hasOutcome = false } = current ?? {};
  if (line.form === 'heading') return !(start?.form === 'heading' && isTitled(start) && line.level > start.level);
  if (start && (isTitled(start) || (start.form === 'item' && line.indent > start.indent + 1))) return false;
  if (SCENARIO.test(line.text)) return true;
  if (line.form === 'row') return !hasSteps;
  if (GIVEN.test(line.text)) {
    const followsItem = line.form === 'item' && start?.form === 'item' && (!hasSteps || parts.length === 1);
    return !start || mayBeGroup(start) || hasOutcome || followsItem;
  }
  const isWholeRule = hasOutcome && /^when\b.*\bthen\b/i.test(line.text);
  return line.form === 'item' && !(hasSteps && LATER_STEP.test(line.text) && !isWholeRule);
}

/** A paragraph after a list item is no part of it. */
function leavesItem(line: StoryLine, { start }: Draft, afterBlank: boolean): boolean {
  const isParagraph = (line.form === 'text' && afterBlank) || line.form === 'label';
  return start.form === 'item' && isParagraph && line.indent <= start.indent && !LATER_STEP.test(line.text);
}

function draftsOf(lines: StoryLine[], onlyWithIds: boolean): Draft[] {
  const drafts: Draft[] = [];
  let current: Draft | undefined;
  for (const [index, line] of lines.entries()) {
    // A heading's id may be repeated by its own first line.
    const hasNewId = line.id && !(current?.start.id === line.id && current.start.form === 'heading');
    if (hasNewId || (!onlyWithIds && !line.id && begins(line, current))) {
      const isUnder = current && (line.form !== 'heading' || line.level > current.start.level);
      if (current && isUnder && mayBeGroup(current.start)) drafts.pop();
      current = { start: line, parts: [], hasSteps: false, hasOutcome: false };
      extend(current, line);
      drafts.push(current);
    } else if (
      !current ||
      (onlyWithIds && line.form === 'heading') ||
      leavesItem(line, current, lines[index - 1]?.form === 'blank')
    ) {
      current = undefined;
    } else if (line.text) extend(current, line);
  }
  return drafts;
}

/** A supplied id is kept. A criterion without one takes the lowest free number, in source order. */
function numbered(drafts: Draft[], file: string): Criterion[] {
  const taken = new Map<string, number>();
  for (const { start } of drafts) {
    const { id } = start;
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
  return drafts.map(({ parts, start }) => ({
    id: start.id ?? nextFree(),
    idSource: start.id ? 'supplied' : 'generated',
    text: parts.filter(Boolean).join(' '),
    line: start.number,
  }));
}

export function readCriteria(markdown: string, file: string): Criterion[] {
  const lines = storyLines(markdown);
  const section = new Set(criteriaSections(lines));
  const criteria = numbered(draftsOf([...section], false), file);
  const known = new Set(criteria.map(({ id }) => id));
  const elsewhere = draftsOf(
    lines.filter((line) => !section.has(line)),
    true,
  );
  // Beside a section of criteria, a line that repeats an id only refers to it.
  const added = elsewhere.filter(({ start: { id = '' } }) => section.size === 0 || (!known.has(id) && known.add(id)));
  if (criteria.length + added.length === 0)
    throw new LeafproofError(
      'usage',
      `${file} has no acceptance criteria. List them, in UTF-8, under an "Acceptance Criteria" heading, or start each with an id such as AC-1.`,
    );
  return [...criteria, ...numbered(added, file)].sort((a, b) => a.line - b.line);
}

export function readStory(root: string, named: string): Story {
  const absolute = path.resolve(root, named);
  const text = reading(`The story ${named}`, () => decodeText(inputBytes('story', absolute)), 'usage');
  const file = relativePath(root, absolute);
  return { file, criteria: readCriteria(text, file) };
}
