import fs from 'node:fs';
import path from 'node:path';
import { measure } from './measure.mjs';
import { LEAFPROOF } from './project.mjs';

/** Leaves evidence of a whole passing run: that of a real run of one spec, extended to the whole inventory. */
export function extendEvidence(project, spec) {
  const { leaves, sources, configDir } = JSON.parse(measure(project, [LEAFPROOF, 'scope', '--format=json']).stdout);
  const folder = path.join(configDir, 'leafproof-report');
  project.remove(folder);
  measure(project, [LEAFPROOF, 'run', spec ?? leaves[0].file]);
  const name = fs.readdirSync(project.path(folder)).find((file) => file.endsWith('.json'));
  const file = path.join(folder, name);
  const run = JSON.parse(fs.readFileSync(project.path(file), 'utf8'));
  const fromConfig = (source) => source && path.posix.relative(configDir, source);
  const executions = leaves.flatMap(({ file, declaredIn, titlePath, line, column, projects }) => {
    const identity = { file: fromConfig(file), declaredIn: fromConfig(declaredIn), titlePath, line, column };
    return projects.map((id) => ({ ...run.executions[0], ...identity, project: id }));
  });
  const hashes = Object.fromEntries(Object.entries(sources).map(([source, hash]) => [fromConfig(source), hash]));
  project.write({ [file]: JSON.stringify({ ...run, selection: { filters: [] }, sources: hashes, executions }) });
}
