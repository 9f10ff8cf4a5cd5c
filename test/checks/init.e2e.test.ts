import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { IMPORT, Project } from '../support/project.js';
import { edited, FORMS, OWN, original } from './init-forms.js';

describe.concurrent('leafproof init', () => {
  const spec = { 'a.spec.ts': `${IMPORT}test('a', () => { expect(Math.sign(process.pid)).toBe(1); });` };

  test('real Playwright loads every edited form, and finds the reporter in each', async (context) => {
    const forms = Object.values(FORMS).map((form, index) => [`form${index}.ts`, edited(form)]);
    const project = new Project(
      {
        ...spec,
        ...Object.fromEntries(forms),
        'playwright.config.ts': `${forms.map(([file], index) => `import c${index} from './${file}';`).join('\n')}
          const all = [${forms.map((_, index) => `c${index}`)}];
          console.log('with reporter:', all.filter((c) => c.reporter.some(([name]) => name === 'leafproof/reporter')).length);
          export default { reporter: all.flatMap((c) => c.reporter) };`,
      },
      context.onTestFinished,
    );
    const { code, stdout } = await project.playwright(['--list']);
    expect(stdout).toContain(`with reporter: ${forms.length}`);
    expect(code).toBe(0);
  });

  test('makes a plain run verifiable, keeps the file mode, and prints the CI step', async (context) => {
    const form = FORMS['BOM and CRLF'];
    const files = { ...spec, 'playwright.config.ts': original(form), '.github/workflows/ci.yml': '' };
    const project = new Project(files, context.onTestFinished);
    fs.chmodSync(project.path('playwright.config.ts'), 0o750);
    const { code, stdout } = await project.cli(['init']);
    expect(stdout).toMatch(/^Added .*In GitHub Actions.*- run: npx leafproof verify\n/s);
    expect(code).toBe(0);
    expect(await project.json(['init'])).toMatchObject({ code: 0, status: 'present', installed: true });
    expect(project.read('playwright.config.ts')).toBe(edited(form));
    expect(fs.statSync(project.path('playwright.config.ts')).mode & 0o777).toBe(0o750);
    await project.playwright();
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
  });

  test('names the folder and config in the step', async (context) => {
    const files = { '.git/HEAD': '', '.gitlab-ci.yml': '', 'web app/e2e: #1.ts': 'export default {};' };
    const project = new Project(files, context.onTestFinished);
    const { ci } = await project.json(['init', '--project-root', 'web app', '--config', 'e2e: #1.ts']);
    expect(ci.map(({ system, step }) => [system, parse(step)])).toEqual([
      ['GitLab CI', ["cd 'web app' && npx leafproof verify --config 'e2e: #1.ts'"]],
    ]);
  });

  test('prints the line where there is no config, or one that is not UTF-8', async (context) => {
    const project = new Project({}, context.onTestFinished);
    expect((await project.cli(['init'])).stdout).toContain(`\n  ${OWN},\n`);
    expect(fs.readdirSync(project.root)).toEqual(['node_modules']);
    const bytes = Buffer.from('// café\nexport default {};', 'latin1');
    fs.writeFileSync(project.path('playwright.config.js'), bytes);
    expect(await project.json(['init'])).toMatchObject({ status: 'manual', reason: 'it is not saved as UTF-8' });
    expect(fs.readFileSync(project.path('playwright.config.js'))).toEqual(bytes);
  });
});
