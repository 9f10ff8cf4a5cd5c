import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { checkout, config, IMPORT, leafproofCli, Project } from './project.js';

export const SPEC = 'tests/price.spec.ts';
export const OLD_SPEC = 'tests/old.spec.ts';
export const SUMMARY = 'notes/summary.md';
const SCRIPT = 'node_modules/script.json';

export const spec = (...tests: string[]) => `${IMPORT}import { price } from '../src/price';\n${tests.join('\n')}\n`;
export const priceTest = (title: string, expected: number, call = 'test') =>
  `${call}('${title}', () => { expect(price(2)).toBe(${expected}); });`;
export const writes = (...tests: string[]) => ({ write: { [SPEC]: spec(...tests) } });

/** A small product whose `price(2)` is 20, with one old test and a story, for scripted-agent.mjs to work on. */
export class Shop extends Project {
  constructor(finished, files: Record<string, string> = {}) {
    super(
      {
        'playwright.config.ts': config('workers: 1'),
        'src/price.ts': 'export const price = (count: number) => count * 10;\n',
        [OLD_SPEC]: spec(priceTest('old', 20)),
        'story.md': '# Discount\n\n## Acceptance Criteria\n\n1. Two items cost 18.\n2. It feels cheap.\n',
        ...files,
      },
      finished,
    );
  }

  startAgent(script: object, args: string[], env = {}, stdin = '') {
    this.write({ [SCRIPT]: JSON.stringify(script) });
    const agentArgs = [path.join(checkout, 'test/support/scripted-agent.mjs'), this.path(SCRIPT)];
    const agent = [
      '--agent=custom',
      `--agent-cmd=${process.execPath}`,
      ...agentArgs.map((arg) => `--agent-arg=${arg}`),
    ];
    return this.start(process.execPath, [leafproofCli, 'automate', ...agent, ...args], env, stdin);
  }

  /** The JSON result, if there is one, with the exit code and stderr added. */
  async automate(script: object, args = ['Cover prices', '--checkpoint', SUMMARY], env = {}, stdin = '') {
    const { code, stdout, stderr } = await this.startAgent(script, args, env, stdin).done;
    return { code, stderr, ...JSON.parse(stdout || '{}') };
  }

  /** The process id of an agent that hangs. It throws until there is one. */
  hungAgent() {
    return Number.parseInt(this.read(`${SCRIPT}.pid`), 10);
  }

  hasHungAgent() {
    return fs.existsSync(this.path(`${SCRIPT}.pid`)) && this.hungAgent() > 0;
  }

  frontMatter(file = SUMMARY) {
    return parse(this.read(file).split(/^---$/m)[1]);
  }
}
