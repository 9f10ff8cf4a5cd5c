import fs from 'node:fs';
import path from 'node:path';
import { createBodyReader } from '../../../src/scope/bodies/index.js';
import { outlineOf } from '../../../src/scope/bodies/outline.js';
import { siteFinder } from '../../../src/scope/hook-sites.js';
import { createInterpreter } from '../../../src/scope/interpreter/index.js';
import { hashSources } from '../../../src/scope/sources.js';
import { planActivation } from '../../../src/workspace/scaffolds/activation.js';
import { projectOf, ROOT } from './support.js';

/** Puts `a.spec.ts` through everything that reads source. `folder` is for the one reader that needs a disk. */
export function analyse(files, folder) {
  const project = projectOf(files);
  const [file, text] = ['a.spec.ts', files['a.spec.ts']];
  const spec = path.join(ROOT, file);
  const reading = createInterpreter(project).readSpec(spec);
  const bodyOf = createBodyReader(project);
  const bodies = reading.leaves.map(({ titlePath }) => bodyOf(spec, titlePath));
  outlineOf(file, text, []);
  hashSources(project.tree, project.resolver, [spec]);
  const scaffolds = reading.leaves.map((leaf) => ({ ...leaf, file }));
  const { texts } = planActivation({
    ...project,
    projectRoot: ROOT,
    configDir: ROOT,
    rules: project,
    scaffolds,
    support: [],
  });
  fs.writeFileSync(path.join(folder, file), text);
  siteFinder(folder).isInHook({ file, line: 1, column: 1 });
  return { reading, bodies, activated: texts.get(spec) ?? text };
}
