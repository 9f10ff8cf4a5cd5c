import path from 'node:path';
import { parse, stringify } from 'yaml';
import { checkout, config, leafproofCli, Project } from '../../support/project.js';

const PLAN = 'leafproof.plan.yaml';

/** A committed project with a bare origin. `script` says what the agent does for each work unit. */
export async function setUp(finished, issues, script = {}, fields = {}, files = {}) {
  const plan = stringify({ version: 1, work: [{ id: 'w', title: 'Work', ...fields, issues }] });
  const project = new Project({ 'playwright.config.ts': config(), [PLAN]: plan, ...files }, finished);
  const outside = new Project({ calls: '' }, finished);
  await project.commit();
  await project.git('clone', '-q', '--bare', '.', outside.path('origin.git'));
  await project.git('remote', 'add', 'origin', outside.path('origin.git'));
  const agent = [
    path.join(checkout, 'test/support/dispatch-agent.mjs'),
    JSON.stringify({ calls: outside.path('calls'), ...script }),
  ];
  const args = [
    'dispatch',
    'w',
    '--agent=custom',
    `--agent-cmd=${process.execPath}`,
    ...agent.map((each) => `--agent-arg=${each}`),
  ];
  const env = { TMPDIR: outside.root };
  return {
    project,
    outside,
    start: () => project.start(process.execPath, [leafproofCli, ...args], env),
    dispatch: (...more) => project.json([...args, ...more], env),
    calls: () => outside.read('calls').split('\n').filter(Boolean).sort(),
    statuses: () => parse(project.read(PLAN)).work[0].issues.map(({ status = 'open' }) => status),
    published: async () =>
      (await project.git('-C', outside.path('origin.git'), 'log', '--format=%s', 'main')).split('\n').sort(),
    subjects: async () =>
      (await project.git('log', '--reverse', '--format=%s', 'main..bc/w')).split('\n').filter(Boolean),
  };
}

export const chore = (id, needs = []) => ({ id, title: `Chore ${id}`, needs });
