import { readyCommands } from './commands.mjs';
import { seconds } from './measure.mjs';
import { createProject } from './project.mjs';
import { generateSuite } from './suite.mjs';

/** Without BENCH_ROUNDS, a command gets new rounds for this long, so quick ones get many. */
const MS_PER_COMMAND = 6000;
const TOLERATED_RATIO = 1.1;

/** Gives the quickest of each, since noise only adds time. The two take turns at going first. */
function quickestOf(timers) {
  const taken = timers.map(() => []);
  const end = performance.now() + MS_PER_COMMAND;
  const wantsRound = (round) =>
    process.env.BENCH_ROUNDS ? round < Number(process.env.BENCH_ROUNDS) : performance.now() < end;
  for (let round = 0; wantsRound(round); round++)
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) taken[side].push(timers[side]());
  return taken.map((rounds) => ({ ...rounds.sort((a, b) => a.wall - b.wall)[0], rounds: rounds.length }));
}

/** Times every command of this checkout and of another, each on its own copy of one suite. */
export function* sideBySide(otherCheckout, specs) {
  const suite = generateSuite({ specs, projects: 1 });
  const theirCommands = readyCommands(createProject(suite, otherCheckout));
  for (const { name, timeCli } of readyCommands(createProject(suite))) {
    const [ours, theirs] = quickestOf([timeCli, theirCommands.next().value.timeCli]);
    const ratio = (key) =>
      `${seconds(ours[key])} against ${seconds(theirs[key])}, ${(ours[key] / theirs[key]).toFixed(2)}`;
    yield {
      label: name,
      figures: `${ratio('wall')}; CPU ${ratio('cpu')}; best of ${ours.rounds}`,
      target: `at most ${TOLERATED_RATIO}`,
      met: ours.wall <= theirs.wall * TOLERATED_RATIO,
    };
  }
}
