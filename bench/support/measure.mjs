import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const probe = path.join(import.meta.dirname, 'usage-probe.cjs');
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Runs a whole Node process in a project. Gives its output, its wall time and, summed over it and its Node children,
 * CPU time (both in ms) and peak memory (MB).
 */
export function measure(project, args, { exitCodes = [0], input } = {}) {
  const usageFile = project.path('node_modules/usage.jsonl');
  fs.writeFileSync(usageFile, '');
  const env = {
    ...process.env,
    BENCH_USAGE_FILE: usageFile,
    NODE_OPTIONS: `--require ${JSON.stringify(probe)}`,
    PWTEST_CACHE_DIR: project.path('node_modules/.cache/playwright'),
  };
  const start = performance.now();
  const result = spawnSync(process.execPath, args, {
    cwd: project.root,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const wall = performance.now() - start;
  if (!exitCodes.includes(result.status))
    throw new Error(`${args.join(' ')} exited ${result.status}:\n${result.stdout.slice(-2000)}${result.stderr}`);
  const usages = fs
    .readFileSync(usageFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {
    stdout: result.stdout,
    wall,
    cpu: sum(usages.map((usage) => usage.userCPUTime + usage.systemCPUTime)) / 1000,
    memory: sum(usages.map((usage) => usage.maxRSS)) / 1024,
  };
}

/** Takes the measurements in turn, so that a change in load meets them all. Gives the medians of each. */
export function alternate(rounds, ...measurements) {
  const results = Array.from({ length: Number(process.env.BENCH_ROUNDS ?? rounds) }, () =>
    measurements.map((take) => take()),
  );
  return measurements.map((_, index) => {
    const median = (key) => results.map((round) => round[index][key]).sort((a, b) => a - b)[results.length >> 1];
    return { stdout: results[0][index].stdout, wall: median('wall'), cpu: median('cpu'), memory: median('memory') };
  });
}

export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** A comparison that is met when ours is at least `factor` times as fast by the wall clock. */
export function speedUp(label, ours, theirs, factor) {
  const ratio = (key) =>
    `${seconds(ours[key])} against ${seconds(theirs[key])}, ${(theirs[key] / ours[key]).toFixed(1)}x`;
  return {
    label,
    figures: `${ratio('wall')}; CPU ${ratio('cpu')}`,
    target: `${factor}x`,
    met: theirs.wall >= ours.wall * factor,
  };
}
