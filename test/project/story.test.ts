import { describe, expect, it } from 'vitest';
import { criterionIdsIn } from '../../src/model/criterion-id.js';
import { readCriteria } from '../../src/project/story/criteria.js';

const read = (markdown) => readCriteria(markdown, 'story.md').map(({ id, text }) => `${id} ${text}`);
const under = (body) =>
  `# Story\n\n- not a criterion\n\n## Acceptance Criteria\n\n${body}\n\n## Tasks\n\n- [ ] build it (AC: 1)\n`;

describe('acceptance criteria', () => {
  it.each([
    '1. adds\n2. removes',
    '1) adds\n\n1) removes\n\nSee the mock-ups.',
    '- adds\n* removes',
    '- ✅ AC-1: adds\n- removes (AC-2)',
    '### adds\n### removes\n### Out of scope\n- refunds',
    '- adds\n\n**Error handling:**\n- removes\n\n**Notes:**\n- none',
    '- adds\n## Non-functional acceptance criteria\n- removes\n## Acceptance Criteria Validation\n- AC-1: PASS',
    '| Criterion |\n|---|\n| adds |\n| removes |',
    '- [ ] adds\n- [x] removes',
    '- **AC-1**: adds\n- **AC-2** removes',
    '- [ ] **AC1:** adds\n- [ ] [ac_02] removes',
    '1. AC-1 – adds\n2. removes',
    '### AC-1: adds\n\n### AC-2\nremoves',
    '**AC-1: adds**\n\n**AC #2.** removes',
    '| Id | Criterion |\n| --- | --- |\n| AC-1 | adds |\n| AC-2 | removes |',
    'The cart:\n\n### Happy path\n- adds\n### Edge cases\n- removes',
    '<!-- - hidden -->\n- adds\n```js\n- code\n```\n- removes',
  ])('reads %j', (body) => {
    for (const newline of ['\n', '\r\n'])
      expect(read(under(body).replaceAll('\n', newline))).toEqual(['AC-1 adds', 'AC-2 removes']);
  });

  it.each([
    'Given a\nWhen b\nThen c\n\nGiven d\nThen e',
    '**Given** a\n**When** b\n**Then** c\n**Given** d\n**Then** e',
    '- Given a\n- When b\n- Then c\n- Given d\n- Then e',
    '1. Given a\n   When b\n   Then c\n2. Given d\n   - Then e',
    '- Given a When b Then c\n- Given d Then e',
    '```gherkin\n@tag\nGiven a\n  When b\n  Then c\n\nGiven d\n  Then e\n```',
    '### AC-1\n- Given a\n- When b\n- Then c\n### AC-2\nGiven d\n\nThen e',
  ])('reads the scenarios %j', (body) => {
    expect(read(under(body))).toEqual(['AC-1 Given a When b Then c', 'AC-2 Given d Then e']);
  });

  it('keeps a named scenario together', () => {
    expect(read(under('Scenario: one\nGiven a\nThen b\n\n**Scenario 2: two**\n- Given c\n- Then d'))).toEqual([
      'AC-1 Scenario: one Given a Then b',
      'AC-2 Scenario 2: two Given c Then d',
    ]);
  });

  it('takes a numbered heading as one criterion', () => {
    expect(read(under('### 1. Login\nGiven a\nThen b\n### 2. Logout\nIt ends.'))).toEqual([
      'AC-1 1. Login Given a Then b',
      'AC-2 2. Logout It ends.',
    ]);
  });

  it('reads a bold label up to the next one', () => {
    expect(read('**Acceptance criteria**\nThe user:\n- adds\n  - nested\n\n**Notes:**\n- no')).toEqual([
      'AC-1 adds nested',
    ]);
  });

  it('gives unnamed criteria the lowest free numbers', () => {
    expect(read(under('- first\n- AC-1 second\n- third'))).toEqual(['AC-2 first', 'AC-1 second', 'AC-3 third']);
  });

  it('takes lines with ids where there is no section', () => {
    expect(read('# Critères\n- AC-7 ajoute un café\n- une note')).toEqual(['AC-7 ajoute un café une note']);
  });

  it('counts a new id under any heading, and takes a repeated one as a reference', () => {
    const story = under('### Projects\n- adds\n### Tasks\n- AC-2 deletes\n### Notes\n- AC-1 needs a review\n- none');
    expect(read(`${story}- AC-2 write the test\n## Later\n- AC-3 exports`)).toEqual([
      'AC-1 adds',
      'AC-2 deletes',
      'AC-3 exports',
    ]);
  });

  it('refuses duplicates and a story with none', () => {
    expect(() => read(under('- AC-1 a\n- AC-01 b'))).toThrow(/AC-1 twice, on lines 7 and 8/);
    expect(() => read('# Story\n- a')).toThrow(/no acceptance criteria/);
  });

  it('finds ids in titles as whole words', () => {
    expect(criterionIdsIn('[P0] AC-1, ac10 and @AC-2.1; not MAC-3 or AC-4th')).toEqual(['AC-1', 'AC-10', 'AC-2.1']);
  });
});
