import { Command, Option } from 'commander';
import { version } from '../../package.json';
import type { Invocation } from './invocation.js';

type Handler = (invocation: Invocation) => Promise<number>;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function withProjectFlags(command: Command, formats: string[]): Command {
  return command
    .argument('[paths...]', 'the only files and folders whose tests are owed')
    .option('-c, --config <file>', 'the Playwright config')
    .option('--project-root <folder>', 'the base of all paths (default: the current folder)')
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('terminal'))
    .option('--no-cache', 'parse every file again')
    .option('--literal-only', 'reject loops, tables and computed titles too')
    .option('--allow-dynamic', "take unresolved files' tests from Playwright's listing");
}

function withVerdictFlags(command: Command): Command {
  return withProjectFlags(command, ['terminal', 'json']).option(
    '--project <name>',
    'owe only this project (repeatable)',
    repeated,
  );
}

/** Each command's code loads only when it runs, which keeps --help quick. */
export function buildProgram(dispatch: (command: Command, load: () => Promise<Handler>) => Promise<void>): Command {
  const program = new Command('leafproof')
    .description('Proves that Playwright tests really ran.')
    .version(version)
    .showHelpAfterError('Run with --help to see the usage.')
    .exitOverride();
  const handle = (command: Command, load: () => Promise<Handler>): Command =>
    command.action(() => dispatch(command, load));

  handle(
    withProjectFlags(program.command('scope').description('list the tests in the source, running no spec file'), [
      'terminal',
      'json',
    ]),
    async () => (await import('./scope.js')).scopeCommand,
  );
  handle(
    withVerdictFlags(program.command('verify').description('reconcile recorded evidence with the source')).option(
      '--evidence <paths...>',
      'files and folders of evidence (default: leafproof-report beside the config)',
    ),
    async () => (await import('./verify.js')).verifyCommand,
  );
  handle(
    withVerdictFlags(program.command('run').description('run Playwright with the reporter added, then verify')).usage(
      '[options] [paths...] [-- playwright arguments]',
    ),
    async () => (await import('./run.js')).runCommand,
  );
  return program;
}
