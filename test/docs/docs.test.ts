import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/commands/program.js';
import { settingsSchema } from '../../src/model/settings.js';
import { KINDS } from '../../src/reconcile/kinds.js';
import { checkout } from '../support/project.js';

const page = (name) => fs.readFileSync(path.join(checkout, 'docs', name), 'utf8');

test('findings.md has one row for each kind, with its severity and whether it can be turned down', () => {
  const documented = [...page('reference/findings.md').matchAll(/^\| `(.+?)` +\| (\w+) +\| (\w+) +\| .+ \| .+ \|$/gm)];
  const actual = Object.entries(KINDS).map(([kind, info]) => [kind, info.severity, info.adjustable ? 'yes' : 'no']);
  expect(documented.map((row) => row.slice(1)).sort()).toEqual(actual.sort());
});

test('the command pages name every command, flag and setting', () => {
  const { commands } = buildProgram(async () => {});
  const names = [
    ...commands.map((command) => `\`leafproof ${command.name()}`),
    ...commands.flatMap(({ options }) => options.map(({ flags }) => `\`${flags}\``)),
    ...Object.keys(settingsSchema.omit({ $schema: true }).shape).map((key) => `\`${key}\``),
  ];
  const text = ['reference/cli.md', 'guides/agents.md', 'guides/dispatch.md', 'guides/workflows.md'].map(page).join();
  expect(names.filter((name) => !text.includes(name))).toEqual([]);
});
