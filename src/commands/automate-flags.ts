import { type Command, Option } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);

export function withAutomateFlags(command: Command): Command {
  return command
    .argument('[request]', 'what to test, or for Edit what to change (default: stdin)')
    .addOption(
      choice('--agent <agent>', 'who writes the tests; none prints the prompt', [
        'codex',
        'claude',
        'custom',
        'none',
      ]).makeOptionMandatory(),
    )
    .addOption(
      choice('--mode <mode>', 'red: skipped acceptance scaffolds; expand: tests of existing code', ['red', 'expand']),
    )
    .addOption(
      choice('--operation <operation>', 'default: resume an existing --checkpoint, else create', [
        'create',
        'resume',
        'validate',
        'edit',
      ]),
    )
    .option('--story <file>', 'a Markdown story with acceptance criteria')
    .option('--target <path>', 'a file or folder to cover (repeatable)', repeated)
    .option('--checkpoint <file>', 'the summary or checklist')
    .option('--project-skill', "use the project's own TEA skill")
    .option('--skill-root <folder>', 'use this copy of a TEA skill, with its sibling knowledge')
    .option('--evidence-dir <folder>', 'where the evidence folder is made')
    .option('--json <file>', 'also write the result to this file')
    .option('--literal-only', 'generated tests must be literal (the default)', true)
    .option('--no-literal-only', 'allow loops, tables and computed titles in generated tests')
    .option('--model <name>', "the agent's model")
    .option('--timeout-ms <ms>', 'the limit of each attempt (default: 1200000)', Number)
    .option('--retries <n>', 'Validate only: tries after a transport failure or timeout, 0 to 3', Number)
    .option('--agent-cmd <program>', "the agent's program")
    .option('--agent-arg <argument>', 'an argument for it (repeatable)', repeated)
    .option('--env-pass <name>', 'a variable that the agent and its tests may see (repeatable)', repeated)
    .option('--allow-network', "Codex only: open its sandbox's network");
}
