import { type Command, Option } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);

function withAgentFlags(command: Command): Command {
  return command
    .option('--model <name>', "the agent's model")
    .option('--timeout-ms <ms>', 'the limit of each attempt (default: 1200000)', Number)
    .option('--agent-cmd <program>', "the agent's program")
    .option('--agent-arg <argument>', 'an argument for it (repeatable)', repeated)
    .option('--env-pass <name>', 'a variable that the agent and its tests may see (repeatable)', repeated)
    .option('--allow-network', "Codex only: open its sandbox's network");
}

export function withAutomateFlags(command: Command): Command {
  return withAgentFlags(command)
    .argument('[request]', 'what to test, or for Edit what to change (default: stdin)')
    .addOption(
      choice('--agent <agent>', 'who writes the tests; none prints the prompt', [
        'codex',
        'claude',
        'agy',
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
    .option('--no-mutate', 'do not require the new tests to notice faults in the targets')
    .option('--retries <n>', 'Validate only: tries after a transport failure or timeout, 0 to 3', Number);
}

export function withDispatchFlags(command: Command): Command {
  return withAgentFlags(command)
    .argument('<work-id>', 'the work item whose sub-issues are to be done')
    .addOption(choice('--agent <agent>', 'who does the sub-issues', ['codex', 'claude', 'agy', 'custom']))
    .addOption(choice('--tracker <tracker>', 'where the graph is kept (default: plan)', ['plan', 'bd']))
    .addOption(choice('--format <format>', 'how to print the result', ['terminal', 'json']).default('terminal'))
    .option('--plan <file>', 'the plan file (default: leafproof.plan.yaml)')
    .option('--concurrency <n>', 'the most agents at once (default: all that are ready)', Number)
    .option('--scenario-cmd <command>', 'a shell command that must succeed on the finished branch')
    .option('--max-rounds <n>', 'how often failed scenarios may reopen a sub-issue (default: 2)', Number)
    .option('--integrate', "land the branch on origin's main, and have it reviewed")
    .option('--dry-run', 'print the layers and change nothing');
}

export function withWorkflowFlags(command: Command): Command {
  return withAgentFlags(command)
    .argument('<name>', 'review, trace, nfr, design, framework or ci')
    .argument('[paths...]', 'the files and folders to look at')
    .option('--agent <agent>', 'who does the work units, as for automate; none prints the prompts')
    .option('--request <text>', 'what to tell the agent, which may name an execution mode')
    .option('--story <file>', 'a Markdown story with acceptance criteria')
    .option('--evidence <paths...>', 'trace: recorded runs (default: leafproof-report beside the config)')
    .option('--platform <name>', 'ci: github or gitlab (default: what the repository uses)')
    .option('--shards <count>', 'ci: shards in each lane (default: 4)', Number)
    .option('--fail-on <status>', 'the mildest status that exits 1')
    .option('--output-dir <folder>', 'where the artifacts go (default: test_artifacts)');
}
