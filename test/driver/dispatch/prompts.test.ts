import { expect, it } from 'vitest';
import { reviewPrompt } from '../../../src/driver/dispatch/prompts.js';

it('tells a reviewer when the change in its prompt is cut short', () => {
  const place = { workId: 'w', worker: 'review', root: '/root', manifestPath: '/manifest.json' };
  expect(reviewPrompt(place, 'Work', 'x'.repeat(200_000))).not.toContain('too long');
  const cut = reviewPrompt(place, 'Work', `${'x'.repeat(200_000)}END`);
  expect(cut).toContain('too long to show whole');
  expect(cut).not.toContain('END');
});
