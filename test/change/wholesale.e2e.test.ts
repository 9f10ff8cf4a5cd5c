import { describe, expect, it } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

const range = (length, item) => Array.from({ length }, (_, index) => item(index));

describe.concurrent('thousands at once', () => {
  it('finds the few losses in a codemod that rewrites every title and body', async ({ onTestFinished }) => {
    const suite = (title, action, edit = (text) => text) =>
      Object.fromEntries(
        range(60, (file) => [
          `tests/${action}/${file}.spec.ts`,
          IMPORT +
            range(10, (n) => file * 10 + n)
              .map((id) =>
                edit(
                  `test('${title} ${id}', async ({ page }) => { await page.goto('/${id}'); await page.${action}('a');
                  await expect(page).toHaveURL('/${id}'); await expect(page).toHaveTitle('Shop'); });`,
                  id,
                ),
              )
              .join('\n'),
        ]),
      );
    const project = new Project({ 'playwright.config.ts': config(), ...suite('opens', 'click') }, onTestFinished);
    const base = await project.commit();
    project.remove('tests/click');
    const edit = (text, id) => (id === 123 ? '' : id === 456 ? text.replace(/await [^;]*Shop'\);/, '') : text);
    project.write(suite('should open', 'tap', edit));
    const { findings } = await project.json(['diff', '--since', base]);
    expect(findings.map(({ kind, titlePath }) => `${kind} ${titlePath}`).sort()).toEqual([
      'fewer-assertions should open 456',
      'removed opens 123',
    ]);
  });

  it('runs exactly the named specs, though no command line on Windows could hold them', async ({ onTestFinished }) => {
    const specs = range(120, (n) => `tests/${'long-'.repeat(46)}${n >> 1}/${'(name)'.repeat(20)}${n}.spec.js`);
    const passing = `${IMPORT}test('adds', () => expect(1 + 1).toBe(2));`;
    const project = new Project(
      {
        'playwright.config.ts': config(),
        ...Object.fromEntries(specs.map((spec, n) => [spec, n === 0 ? 'throw new Error("not named");' : passing])),
      },
      onTestFinished,
    );
    const verdict = await project.json(['run', ...specs.slice(1)]);
    expect(verdict).toMatchObject({ outcome: 'pass', counts: { proven: 119 } });
  });
});
