import { Command, CommanderError, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { version } from '../../package.json';
import type { Format } from '../output/render.js';
import { repeated, withAutomateFlags, withDispatchFlags, withWorkflowFlags } from './driver-flags.js';
import type { Invocation } from './invocation.js';

type HandlerLoader<Flags> = () => Promise<(invocation: Invocation<Flags>) => Promise<number>>;
type Perform = <Flags extends OptionValues>(command: Command, load: HandlerLoader<Flags>) => Promise<void>;

const VERDICT_FORMATS: Format[] = ['terminal', 'json', 'github', 'markdown', 'sarif', 'html'];
const ACTIVE = 'judge tests that carry no skip as scaffolds too';
const PATHS = 'the only files and folders whose tests are owed';
const FORMAT = 'how to print the result';
const LANE = 'owe only this lane';
const SINCE = 'also fail on tests removed, parked or weakened since the merge base with this ref';
const APPROVED = 'a reviewer has approved what the change removes or loosens';

function positiveCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

function percentage(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number from 0 to 100.');
  return Number(value);
}

function shardOf(value: string): { current: number; total: number } {
  const [, current, total] = /^(\d+)\/(\d+)$/.exec(value)?.map(Number) ?? [];
  if (!current || !total) throw new InvalidArgumentError('It must be like 2/3, for the second of three.');
  return { current, total };
}

/** Claude Code takes exit code 2 for a block, so a mistyped hook would keep the agent going for ever. */
function letAgentStop({ exitCode, code, message }: CommanderError): never {
  if (exitCode !== 0) console.log(JSON.stringify({ systemMessage: `leafproof checked nothing: ${message}` }));
  throw new CommanderError(0, code, message);
}

function withConfigFlags(command: Command): Command {
  return command
    .option('-c, --config <file>', 'the Playwright config')
    .option('--project-root <folder>', 'the base of all paths (default: the current folder)');
}

function withOutputFlags(command: Command, formats = VERDICT_FORMATS): Command {
  return command
    .addOption(new Option('--format <format>', FORMAT).choices(formats).default('terminal'))
    .option('--report <file>', 'also write the verdict to a .json, .md, .sarif or .html file (repeatable)', repeated)
    .option('--no-github', 'under GitHub Actions, write no annotations and no job summary');
}

function withProjectFlags(command: Command): Command {
  return withOutputFlags(withConfigFlags(command))
    .argument('[paths...]', PATHS)
    .option('--no-cache', 'parse every file again')
    .option('--literal-only', 'reject loops, tables and computed titles too')
    .option('--allow-dynamic', "take unresolved files' tests from Playwright's listing");
}

function withVerdictFlags(command: Command): Command {
  return withOwingFlags(withProjectFlags(command));
}

function withOwingFlags(command: Command): Command {
  return command
    .option('--project <name>', 'owe only this project (repeatable)', repeated)
    .option('--story <file>', "require a proven test for each of this Markdown story's acceptance criteria");
}

function withReviewFlags(command: Command): Command {
  return withVerdictFlags(command)
    .option('--lane <name>', LANE)
    .option('--since <ref>', SINCE)
    .option('--approved', APPROVED);
}

/** Each command's code loads only when it runs, which keeps --help quick. */
export function buildProgram(perform: Perform): Command {
  const program = new Command('leafproof')
    .description('Proves that Playwright tests really ran.')
    .version(version)
    .showHelpAfterError('Run with --help to see the usage.')
    .exitOverride();
  const add = <Flags extends OptionValues>(name: string, description: string, load: HandlerLoader<Flags>): Command => {
    const command = program.command(name).description(description);
    return command.action(() => perform(command, load));
  };

  program.commandsGroup('Did every test run?');
  const run = add(
    'run',
    'run Playwright with the reporter added, then verify',
    async () => (await import('./verdicts.js')).runCommand,
  );
  withReviewFlags(run)
    .option('-g, --grep <pattern>', 'run and owe only the tests whose file, titles or tags match')
    .option('--only-changed', 'with --since: run and owe only the tests whose code or helpers changed')
    .usage('[options] [paths or file:line...] [-- playwright arguments]');

  const verify = add(
    'verify',
    'reconcile recorded evidence with the source',
    async () => (await import('./verdicts.js')).verifyCommand,
  );
  withReviewFlags(verify)
    .option(
      '--update-baseline',
      "accept today's skips, flaky tests, uncollected and dynamic files, and unproven assertions",
    )
    .option('--evidence <paths...>', 'files and folders of evidence (default: leafproof-report beside the config)')
    .addOption(new Option('--mode <mode>', 'red: the run was meant to show scaffolds failing').choices(['pass', 'red']))
    .option('--active', `with --mode red: ${ACTIVE}`);

  const scope = add(
    'scope',
    'list the tests in the source, running no spec file',
    async () => (await import('./scope.js')).scopeCommand,
  );
  withProjectFlags(scope)
    .option('--lane <name>', 'list only this lane')
    .option('--check', 'give a verdict: fail for a test in no lane or no project');

  program.commandsGroup('Did every assertion run, and could it fail? (run and verify check this too)');
  const red = add(
    'red',
    'require each skipped scaffold to fail on an assertion, in a disposable copy',
    async () => (await import('./verdicts.js')).redCommand,
  );
  withVerdictFlags(red).option('--active', ACTIVE);

  const diff = add(
    'diff',
    'find tests that a change removed, parked or weakened, running none',
    async () => (await import('./verdicts.js')).diffCommand,
  );
  withProjectFlags(diff)
    .requiredOption('--since <ref>', 'compare with the merge base of this ref and HEAD')
    .option('--approved', APPROVED);

  program.commandsGroup('Would the tests notice if the code were wrong?');
  const gate = add(
    'gate',
    'run the old and new tests of a change on its old and new code',
    async () => (await import('./verdicts.js')).gateCommand,
  );
  withOwingFlags(withOutputFlags(withConfigFlags(gate)).argument('[paths...]', PATHS))
    .requiredOption('--base <ref>', 'where the range starts')
    .option('--head <ref>', 'where it ends (default: the work tree, with uncommitted work)')
    .option('--approved', APPROVED)
    .option('--allow-open', 'accept a red commit that has no green one yet');

  const mutate = add(
    'mutate',
    'put small faults into product code, and require a test to notice each',
    async () => (await import('./verdicts.js')).mutateCommand,
  );
  withOutputFlags(withConfigFlags(mutate), [...VERDICT_FORMATS, 'stryker'])
    .argument('[paths...]', 'the only files and folders whose tests are run')
    .option('--since <ref>', 'mutate the lines that changed since the merge base with this ref')
    .option('--target <path>', 'mutate this whole file or folder (repeatable)', repeated)
    .option('--project <name>', "run only this project's tests (repeatable)", repeated)
    .option('--all', 'run every mutant, not one for each line')
    .option('--min-score <n>', 'the percentage of mutants that must be noticed (default: 100)', percentage)
    .option('--shard <i/n>', 'run only this part of the mutants', shardOf)
    .option('--no-cache', 'run every mutant again');

  program.commandsGroup('With coding agents:');
  const stopHook = add(
    'stop-hook',
    'as a Claude Code Stop hook, keep the agent from finishing on a failed verdict',
    async () => (await import('./stop-hook.js')).stopHookCommand,
  );
  withConfigFlags(stopHook)
    .argument('[paths...]', PATHS)
    .option('--lane <name>', LANE)
    .option('--since <ref>', SINCE)
    .option('--max-blocks <n>', 'let the agent stop after this many blocks in a session', positiveCount, 3)
    .exitOverride(letAgentStop);

  const automate = add(
    'automate',
    'have an agent write tests, then run and prove them',
    async () => (await import('./automate.js')).automateCommand,
  );
  withAutomateFlags(withConfigFlags(automate));

  const dispatch = add(
    'dispatch',
    'have agents work through a graph of RED and GREEN sub-issues',
    async () => (await import('./dispatch.js')).dispatchCommand,
  );
  withDispatchFlags(withConfigFlags(dispatch));

  const workflow = add(
    'workflow',
    "run one of TEA's other workflows, and check its result",
    async () => (await import('./workflow.js')).workflowCommand,
  );
  withWorkflowFlags(withConfigFlags(workflow));

  program.commandsGroup('Setting up:');
  const init = add(
    'init',
    'add the reporter to the Playwright config, and print the CI step',
    async () => (await import('./init.js')).initCommand,
  );
  withConfigFlags(init).addOption(
    new Option('--format <format>', FORMAT).choices(['terminal', 'json']).default('terminal'),
  );

  return program.helpCommand(true);
}
