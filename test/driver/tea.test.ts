import fs from 'node:fs';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { listedTests } from '../../src/driver/automate/checkpoint.js';
import { buildPrompt } from '../../src/driver/automate/prompt.js';
import { guardResultFile, insideProject } from '../../src/driver/paths.js';
import { loadTeaConfig } from '../../src/driver/tea/config.js';
import { loadGuidance } from '../../src/driver/tea/guidance.js';
import { checkpointPath, runIdentity, selectMode } from '../../src/driver/tea/mode.js';
import { Project } from '../support/project.js';

const YAML = '_bmad/tea/config.yaml';
const CUSTOM = '_bmad/custom/bmad-tea-automate.toml';
const configOf = (files) => loadTeaConfig(new Project(files).root);
const guidanceOf = ({ root }, mode = 'expand', options = {}) => loadGuidance(root, mode, loadTeaConfig(root), options);
const facts = (...entries) => `[workflow]\npersistent_facts = ${JSON.stringify(entries)}\n`;

describe('configuration', () => {
  test('has defaults, and ignores overrides without the base file', () => {
    expect(configOf({ '_bmad/config.user.toml': '[modules.tea]\nauto_validate = false' })).toMatchObject({
      test_artifacts: '_bmad-output/test-artifacts',
      auto_validate: true,
      max_healing_iterations: 3,
      tea_execution_mode: 'auto',
    });
  });

  test('merges the TOML layers in order and leaves the YAML file alone', () => {
    const config = configOf({
      [YAML]: 'auto_validate: false',
      '_bmad/config.toml': '\uFEFF[core]\r\nuser_name = "Ann"\r\n[modules.tea]\r\nmax_healing_iterations = 0\r\n',
      '_bmad/config.user.toml': '[modules.tea]\nmax_healing_iterations = 1\ntest_framework = "a"',
      '_bmad/custom/config.toml': '[modules.tea]\nmax_healing_iterations = "2"\ntest_framework = "b"',
      '_bmad/custom/config.user.toml': '[modules.tea]\ntest_framework = "c"',
    });
    expect(config).toMatchObject({ user_name: 'Ann', max_healing_iterations: 2, test_framework: 'c' });
    expect(config.auto_validate).toBe(true);
  });

  test('reads the flat YAML file', () => {
    const text = 'output_folder: "{project-root}/out"\ntest_artifacts: "{output_folder}/qa/"\nauto_validate: "false"\n';
    expect(configOf({ [YAML]: `${text}user_name:\n` })).toMatchObject({
      test_artifacts: 'out/qa',
      auto_validate: false,
      user_name: 'User',
    });
  });

  test.each([
    ['max_healing_iterations: 4', /config.yaml: max_healing_iterations.*0 to 3/],
    ['auto_validate: maybe', /auto_validate: expected true or false/],
    ['tea_execution_mode: fast', /tea_execution_mode/],
    ['test_artifacts: ../out', /outside the project/],
    ['test_artifacts: "{home}/out"', /placeholder \{home\}/],
    ['a: [', /Cannot read _bmad\/tea\/config.yaml/],
    ['- a', /must hold keys/],
  ])('refuses %s', (text, message) => {
    expect(() => configOf({ [YAML]: text })).toThrow(message);
  });
});

describe('guidance', () => {
  test('each mode reads its own customization in every spelling, team files before user files', () => {
    const project = new Project({
      '_bmad/custom/bmad-testarch-atdd.user.toml': `${facts('user')}on_complete = "last"`,
      '_bmad/custom/bmad-testarch-atdd.toml': `${facts('old')}on_complete = "first"`,
      '_bmad/custom/bmad-tea-atdd.toml': facts('newer'),
      [CUSTOM]: `${facts('expand')}[workflow.red]\npersistent_facts = ["newest"]\nunusable_criteria = "skip-and-report"`,
    });
    expect(guidanceOf(project, 'red')).toMatchObject({
      persistent_facts: ['old', 'newer', 'newest', 'user'],
      on_complete: 'last',
      unusable_criteria: 'skip-and-report',
    });
    expect(guidanceOf(project)).toMatchObject({
      persistent_facts: ['expand'],
      on_complete: '',
      unusable_criteria: 'halt',
    });
  });

  test('a table replaces its namesake in place', () => {
    const project = new Project({
      [CUSTOM]: '[workflow]\npersistent_facts = [{ id = "a", n = 1 }, { id = "b", n = 2 }]',
      '_bmad/custom/bmad-tea-automate.user.toml': '[workflow]\npersistent_facts = [{ id = "a", n = 3 }]',
    });
    expect(guidanceOf(project).persistent_facts.map((fact) => JSON.parse(fact).n)).toEqual([3, 2]);
  });

  test('file facts are read in sorted order, from inside the project', () => {
    const project = new Project({ 'docs/b.md': 'B', 'docs/a/x.md': '\uFEFFA', '(app)/c.md': 'C' });
    project.write({ [CUSTOM]: facts('file:{project-root}/docs/**/*.md', 'file:(app)/c.md', 'file:**/b.md') });
    expect(guidanceOf(project).persistent_facts).toEqual(['A', 'B', 'C', 'B']);
    expect(guidanceOf(project).inputs).toEqual(expect.arrayContaining([CUSTOM, 'docs/b.md']));
    project.write({ [CUSTOM]: facts('file:docs/*.txt') });
    expect(() => guidanceOf(project)).toThrow('matches no file');
    fs.symlinkSync(new Project({ 'd.md': 'D' }).path('d.md'), project.path('docs/d.txt'));
    expect(() => guidanceOf(project)).toThrow('outside the project');
  });

  test("another skill brings its defaults and its knowledge's tiers", () => {
    const knowledge = '.agents/skills/bmod-tea/knowledge';
    const skillRoot = '.agents/skills/bmad-tea-automate';
    const project = new Project({
      [CUSTOM]: facts('team'),
      [`${skillRoot}/SKILL.md`]: 'Theirs',
      [`${skillRoot}/customize.toml`]: facts('default'),
      [`${knowledge}/tea-index.csv`]:
        '\uFEFFid,description,tags,tier,fragment_file\r\na,"One, ""two""","x,y",core,knowledge/a.md\r\n\r\n' +
        'b,,x,extended,b.md\r\nc,,"x,core",specialized,c.md\r\n',
      [`${knowledge}/a.md`]: 'A',
      [`${knowledge}/b.md`]: 'B',
    });
    const guidance = guidanceOf(project, 'expand', { projectSkill: true });
    expect(guidance).toMatchObject({ skill: { text: 'Theirs' }, persistent_facts: ['default', 'team'] });
    expect(guidance.knowledge).toEqual([
      { file: project.path(`${knowledge}/tea-index.csv`), description: expect.stringContaining('every fragment') },
      { file: project.path(`${knowledge}/a.md`), description: 'core' },
    ]);
    expect(guidanceOf(project, 'expand', { skillRoot })).toEqual(guidance);
    expect(guidanceOf(project).skill.text).toContain('# Expand');
    fs.rmSync(project.path(knowledge), { recursive: true });
    expect(() => guidanceOf(project, 'expand', { skillRoot })).toThrow('tea-index.csv');
    expect(() => guidanceOf(new Project(), 'red', { projectSkill: true })).toThrow('found no');
  });

  test('each published skill has its own index, and red takes the ATDD skill', () => {
    const [automate, atdd] = ['automate', 'atdd'].map((name) => `.claude/skills/bmad-testarch-${name}`);
    const skill = (folder) => ({
      [`${folder}/SKILL.md`]: folder,
      [`${folder}/customize.toml`]: facts(folder),
      [`${folder}/resources/tea-index.csv`]: 'id,tier,fragment_file\na,core,knowledge/a.md\n',
      [`${folder}/resources/knowledge/a.md`]: 'Long text',
    });
    const project = new Project({ ...skill(automate), ...skill(atdd) });
    for (const [mode, folder] of Object.entries({ expand: automate, red: atdd })) {
      const guidance = guidanceOf(project, mode, { projectSkill: true });
      expect(guidance).toMatchObject({ skill: { text: folder }, persistent_facts: [folder] });
      expect(guidance.knowledge[1].file).toBe(project.path(`${folder}/resources/knowledge/a.md`));
      expect(JSON.stringify(guidance)).not.toContain('Long text');
      expect(guidanceOf(project, mode, { skillRoot: automate })).toEqual(guidance);
    }
    const onlyRed = guidanceOf(new Project(skill(atdd)), 'red', { projectSkill: true });
    expect(onlyRed).toMatchObject({ skill: { text: atdd }, persistent_facts: [atdd] });
  });
});

test("the prompt keeps the customization's order, and users' text stays text", () => {
  const steps = 'activation_steps_append = ["@3"]\non_complete = "@4"\nactivation_steps_prepend = ["@0", "@1"]';
  const guidance = guidanceOf(new Project({ [CUSTOM]: facts('@2') + steps }));
  const request = 'Cover this:\n```\n## Example\n````\n## Another';
  const task = {
    id: 'r',
    request,
    mode: 'expand',
    operation: 'create',
    worker: 'api',
    guidance,
    project: {},
    targets: [],
    checkpointFile: 'c.md',
    testDirs: ['tests'],
    literalOnly: true,
  };
  const prompt = buildPrompt(task);
  expect(prompt.match(/@\d/g)).toEqual(['@0', '@1', '@2', '@3', '@4']);
  expect(prompt).toContain('\nWork unit: api\nManifest: .leafproof-manifest-api.json\n');
  expect(marked.lexer(prompt)).toContainEqual(expect.objectContaining({ type: 'code', text: request }));
  expect(prompt).toContain('literal title');
  expect(buildPrompt({ ...task, literalOnly: false })).not.toContain('literal title');
  expect(buildPrompt({ ...task, worker: 'lead' })).toContain('e2e writes its manifest to .leafproof-manifest-e2e.json');
});

describe('mode', () => {
  test.each([
    [{ checkpoint: 'red', request: 'Say that expand mode is next' }, 'red', 'checkpoint'],
    [{ explicit: 'expand', request: 'ATDD' }, 'expand', 'explicit'],
    [{ request: 'Write acceptance\ntests for the coverage page' }, 'red', 'request'],
    [{ request: 'Use RED MODE for the automation page' }, 'red', 'request'],
    [{ request: 'More coverage' }, 'expand', 'request'],
    [{ request: 'ATDD and automation' }, 'expand', 'entry-default'],
    [{ request: 'Test the shared mode' }, 'expand', 'entry-default'],
  ])('%j', (given, mode, modeSelection) => {
    expect(selectMode(given)).toEqual({ mode, modeSelection });
  });

  test.each([
    { checkpoint: 'red', explicit: 'expand', request: '' },
    { explicit: 'red', request: 'Use expand mode' },
    { request: 'red mode, expand mode' },
  ])('%j conflicts', (given) => {
    expect(() => selectMode(given)).toThrow('Conflicting modes');
  });

  test('names the checkpoint after the scope', () => {
    const pathOf = (mode, targets, story) => checkpointPath('qa', mode, runIdentity({ story, targets }));
    expect(pathOf('red', [], 'docs/1-2-cart.md')).toBe('qa/atdd/atdd-checklist-1-2-cart.md');
    expect(pathOf('expand', ['src'], 'cart.md')).toBe('qa/automate/automation-summary-story-cart.md');
    expect(pathOf('expand', ['src/Cart.ts'])).toBe('qa/automate/automation-summary-target-src-cart-ts.md');
    expect(pathOf('expand', [])).toBe('qa/automate/automation-summary-system.md');
    expect(pathOf('expand', ['a'.repeat(300), 'b'])).not.toBe(pathOf('expand', ['a'.repeat(300), 'c']));
  });
});

describe('paths', () => {
  test('stay inside the project, also through links', () => {
    const project = new Project({ 'docs/a.md': '' });
    const outside = new Project();
    fs.symlinkSync(outside.root, project.path('out'));
    fs.symlinkSync(outside.path('new.json'), project.path('dangling'));
    fs.symlinkSync('out/../new.json', project.path('indirect'));
    fs.symlinkSync(project.root, outside.path('alias'));
    fs.symlinkSync('loop', project.path('loop'));
    const inside = (named, mustExist) => insideProject(project.root, named, '--story', mustExist);
    expect(inside('./docs/../..new/b.md')).toBe('..new/b.md');
    expect(inside(outside.path('alias/docs/a.md'), true)).toBe('docs/a.md');
    for (const named of ['..', 'out/new/b.md', 'dangling', 'dangling/b.md', 'indirect'])
      expect(() => inside(named), named).toThrow('outside the project');
    expect(() => inside('loop')).toThrow('Cannot use --story loop');
    expect(() => inside('b.md', true)).toThrow('--story b.md does not exist');
  });

  test('the result file overwrites nothing protected', () => {
    const project = new Project({ 'story.md': '', 'src/deep/a.ts': '', 'shared.ts': '', 'old.json': '' });
    fs.linkSync(project.path('src/deep/a.ts'), project.path('hard'));
    fs.symlinkSync('story.md', project.path('soft'));
    fs.symlinkSync('qa/summary.md', project.path('early'));
    fs.symlinkSync('../shared.ts', project.path('src/shared.ts'));
    fs.symlinkSync('.', project.path('src/self'));
    const guard = (file) => () => guardResultFile(project.root, file, ['story.md', 'src', 'qa/summary.md']);
    for (const file of ['story.md', 'soft', 'hard', 'src/deep/a.ts', 'shared.ts', 'qa/summary.md', 'early', 'qa'])
      expect(guard(file), file).toThrow('would overwrite');
    for (const file of ['old.json', 'src/new.json', 'qa/new.json']) expect(guard(file), file).not.toThrow();
    expect(guard('src')).toThrow('is a folder');
  });
});

test("a TEA summary's tests are the specs in its lists, unless its front matter names them", () => {
  const body =
    '- `tests/a.spec.ts` (5 tests)\n- `tests/data.ts`\n- Risk: `b.spec.ts` is slow.\nAdd `tests/c.spec.ts` next.';
  expect(listedTests({ fields: {}, body })).toEqual(['tests/a.spec.ts']);
  expect(listedTests({ fields: { generatedTestFiles: ['d.spec.ts'] }, body })).toEqual(['d.spec.ts']);
});
