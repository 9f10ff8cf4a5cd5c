import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import type { Agent } from '../../src/driver/agents/agent.js';
import { automate } from '../../src/driver/automate/automate.js';
import { checkout, config, IMPORT, leafproofCli, Project } from './project.js';

export const SPEC = 'tests/price.spec.ts';
export const OLD_SPEC = 'tests/old.spec.ts';
export const SUMMARY = 'notes/summary.md';
const SCRIPT = 'node_modules/script.json';

export const spec = (...tests: string[]) => `${IMPORT}import { price } from '../src/price';\n${tests.join('\n')}\n`;
export const priceTest = (title: string, expected: number, call = 'test') =>
  `${call}('${title}', () => { expect(price(2)).toBe(${expected}); });`;
export const writes = (...tests: string[]) => ({ write: { [SPEC]: spec(...tests) } });

export const tea = (settings: string) => ({ '_bmad/config.toml': `[modules.tea]\n${settings}\n` });

/** What scripted-agent.mjs does, without a process. An entry's `does` is called with the task, after its writes. */
export function scriptedAgent(script: object): Agent {
  return {
    name: 'scripted',
    async run(task) {
      const round = /^Repair round: (\d+)$/m.exec(task.prompt)?.[1] ?? '';
      const { write = {}, lists, failures, garbage, does } = script[task.worker + round] ?? script[task.worker] ?? {};
      for (const [name, content] of Object.entries<string | Buffer | null>(write)) {
        const file = path.resolve(task.cwd, name);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        if (content === null) fs.rmSync(file);
        else fs.writeFileSync(file, content);
      }
      const manifest = { files: lists ?? Object.keys(write), summary: 'Done.', failures };
      fs.writeFileSync(task.manifestPath, garbage ?? JSON.stringify(manifest));
      return does?.(task);
    },
  };
}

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

  /** As `automate`, through the library and with an agent in this process. */
  work(script: object, options: object = { request: 'Cover prices', checkpoint: SUMMARY }) {
    return automate({ projectRoot: this.root, agent: scriptedAgent(script), ...options });
  }

  /** The text of every file under `folder`. */
  textUnder(folder: string) {
    const entries = fs.readdirSync(this.path(folder), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
    return files.map((file) => fs.readFileSync(file, 'utf8')).join('\n');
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
