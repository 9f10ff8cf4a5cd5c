import { once } from 'node:events';
import net from 'node:net';
import { parse, stringify } from 'yaml';
import { config, IMPORT, Project } from '../../support/project.js';
import { OLD_SPEC, priceTest, Shop, SPEC, spec } from '../../support/scripted-agent.js';
import { customAgent, PASS_PROBE, Stage } from './stage.js';

export const PLAN = 'leafproof.plan.yaml';

/** A statement that tells probe.cjs of an event. */
export const event = (name: string) => `globalThis.faultEvent?.('${name}');`;

/** Test "a" fails under BROKEN. With HOLD it first waits for that file, having made `<HOLD>.reached`. */
export const SUITE = {
  'playwright.config.ts': config("workers: 1, reporter: [['dot'], ['leafproof/reporter']]"),
  'tests/a.spec.ts': `${IMPORT}import fs from 'node:fs';
    test('a', async () => {
      const { HOLD, BROKEN } = process.env;
      if (HOLD) fs.writeFileSync(HOLD + '.reached', '');
      while (HOLD && !fs.existsSync(HOLD)) await new Promise((resolve) => setTimeout(resolve, 20));
      ${event('test a')}
      expect(BROKEN).toBeUndefined();
    });
    test('b', () => { ${event('test b')} expect(Math.sign(process.pid)).toBe(1); });`,
};

export const SCAFFOLD = {
  'tests/new.spec.ts': `${IMPORT}test.skip('new', () => { ${event('scaffold')} expect(Math.sign(process.pid)).toBe(2); });`,
};

/** The port is fixed, so that a server left by one run fails the next. */
export async function served() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return {
    'playwright.config.ts': config(`workers: 1, globalSetup: './setup.ts',
      webServer: { command: 'node server.cjs', url: 'http://127.0.0.1:${port}' }`),
    'server.cjs': `require('node:http').createServer((_, response) => response.end()).listen(${port}, '127.0.0.1');`,
    'setup.ts': `export default () => { ${event('setup')} return () => { ${event('teardown')} }; };`,
  };
}

export async function committed(project: Project, finished) {
  await project.commit();
  return new Stage(project, finished);
}

const TESTS = { [SPEC]: spec(priceTest('two', 20)), [OLD_SPEC]: spec(priceTest('old', 20), priceTest('more', 20)) };

/** The agent adds a test to an old file and writes a new, wrong one, which its repair corrects. */
export async function automating(finished, repair: object = { write: { [SPEC]: TESTS[SPEC] } }) {
  const api = { write: { [SPEC]: spec(priceTest('two', 21)) } };
  const script = { api, e2e: { write: { [OLD_SPEC]: TESTS[OLD_SPEC] } }, repair };
  const stage = await committed(new Shop(finished), finished);
  stage.outside.write({ 'script.json': JSON.stringify(script) });
  const agent = customAgent('scripted-agent.mjs', stage.outside.path('script.json'));
  const versions = {
    [SPEC]: [undefined, api.write[SPEC], TESTS[SPEC]],
    [OLD_SPEC]: [stage.project.read(OLD_SPEC), TESTS[OLD_SPEC]],
  };
  return { stage, args: ['automate', 'Cover prices', ...agent, ...PASS_PROBE], versions };
}

/** `work` has the sub-issues of each work id, and `script` what the agent does for each. */
export async function dispatching(finished, work: Record<string, object[]>, script = {}, files = {}) {
  const items = Object.entries(work).map(([id, issues]) => ({ id, title: id, type: 'request_maintenance', issues }));
  const plan = stringify({ version: 1, work: items });
  const project = new Project({ 'playwright.config.ts': config(), [PLAN]: plan, ...files }, finished);
  const stage = await committed(project, finished);
  const agent = customAgent('dispatch-agent.mjs', JSON.stringify({ calls: stage.outside.path('calls'), ...script }));
  return {
    stage,
    argsFor: (id: string) => ['dispatch', id, ...agent, ...PASS_PROBE],
    statuses: () => parse(project.read(PLAN)).work.flatMap(({ issues }) => issues.map(({ status = 'open' }) => status)),
  };
}
