import { spawnSync } from 'node:child_process';
import { alternate } from './support/measure.mjs';
import { createProject, LEAFPROOF } from './support/project.mjs';

export default function* helpAgainstBareNode() {
  const { root } = createProject({});
  // Without the usage probe, which would add the same time to both and flatter the ratio.
  const time = (args) => () => {
    const start = performance.now();
    if (spawnSync(process.execPath, args, { cwd: root }).status !== 0) throw new Error(`${args.join(' ')} failed`);
    return { wall: performance.now() - start };
  };
  const [help, bare] = alternate(41, time([LEAFPROOF, '--help']), time(['-e', '0']));
  yield {
    label: '--help beside node -e 0',
    figures: `${help.wall.toFixed(0)} ms against ${bare.wall.toFixed(0)} ms, ${(help.wall / bare.wall).toFixed(2)}x`,
    target: 'at most 2x',
    met: help.wall <= bare.wall * 2,
  };
}
