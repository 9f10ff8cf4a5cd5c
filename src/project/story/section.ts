import type { StoryLine } from './lines.js';

const SECTION = /\bacceptance criteri(a|on)\b|^\P{L}*ACs\b/iu;
/** A report on the criteria, which repeats their ids. */
const ABOUT_CRITERIA = /\b(validation|verification|coverage|traceability|mapping|review|results?)\b/i;
const OTHER_TOPIC =
  /^\P{L}*((\w{1,40} )?(notes?|tasks|subtasks|dependencies|references|assumptions|questions|risks)|out[ -]of[ -]scope|non-goals|definition of done)\b[^.]{0,15}$/iu;

/** The lines under each "Acceptance Criteria" heading or label, without the parts that are about something else. */
export function criteriaSections(lines: StoryLine[]): StoryLine[] {
  const inside: StoryLine[] = [];
  let opener: StoryLine | undefined;
  let otherTopic: StoryLine | undefined;
  for (const line of lines) {
    const isTitle = line.form === 'heading' || line.form === 'label' || /^acceptance criteria$/i.test(line.text);
    if (!isTitle || line.id) {
      if (line.form === 'heading') otherTopic = undefined;
      if (opener && !otherTopic) inside.push(line);
      continue;
    }
    const isSubheading = opener?.form === 'heading' && line.level > opener.level;
    if (line.form === 'heading' && !isSubheading && !/^scenario\b/i.test(line.text)) opener = undefined;
    if (line.form === 'heading' || otherTopic?.form === 'label') otherTopic = undefined;
    const namesCriteria = SECTION.test(line.text);
    if (namesCriteria && !ABOUT_CRITERIA.test(line.text.split(/criteri/i)[1] ?? '')) opener = line;
    else if (namesCriteria || (line.indent === 0 && OTHER_TOPIC.test(line.text))) otherTopic = line;
    // An unknown label is taken to group criteria: one too many fails loudly, and one too few would pass.
    else if (opener && !otherTopic) inside.push(line);
  }
  return inside;
}
