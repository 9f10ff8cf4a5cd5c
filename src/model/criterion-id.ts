/** AC-1 as people type it: AC1, ac_01, AC #1, AC-1.2, AC-1a, or with a word processor's dash. */
export const CRITERION_ID = String.raw`AC[-_ \u2010-\u2015]?#?(\d+(?:\.\d+)*[a-z]?)(?![\p{L}\d])`;

const ANY_ID = new RegExp(String.raw`(?<![\p{L}\d])${CRITERION_ID}`, 'giu');

/** The one spelling of the id whose number is `number`. */
export function criterionId(number: string): string {
  return `AC-${number.replace(/(?<!\d)0+(?=\d)/g, '').toLowerCase()}`;
}

export function criterionIdsIn(text: string): string[] {
  return [...new Set([...text.matchAll(ANY_ID)].map(([, number = '']) => criterionId(number)))];
}
