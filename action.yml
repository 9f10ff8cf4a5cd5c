name: leafproof
description: Proves that Playwright tests really ran, with the leafproof that the project has installed.

inputs:
  command:
    description: verify, run, diff, gate, mutate or red.
    default: verify
  paths:
    description: The only files and folders whose tests are owed, one a line.
  config:
    description: The Playwright config.
  evidence:
    description: For verify, files and folders of evidence, one a line.
  lane:
    description: The only lane that is owed.
  since:
    description: The git ref to compare with, which gate requires. It needs a checkout with fetch-depth 0.
  approved:
    description: true if a reviewer has approved what the change loosens.
    default: "false"
  targets:
    description: For mutate, product files and folders to mutate whole, one a line.
  all:
    description: For mutate, true to run every mutant instead of one for each line.
    default: "false"
  min-score:
    description: For mutate, the percentage of mutants that must be noticed.
  shard:
    description: For mutate, the part of the mutants to run, such as 1/3.
  reports:
    description: Report files to write, one a line. The extension chooses the format.
  working-directory:
    description: The project root.
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that a branch name or a path is never read as code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_EVIDENCE: ${{ inputs.evidence }}
        INPUT_LANE: ${{ inputs.lane }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_APPROVED: ${{ inputs.approved }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_ALL: ${{ inputs.all }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPORTS: ${{ inputs.reports }}
      run: |
        refuse() {
          echo "::error title=leafproof::$1"
          exit 2
        }
        # One argument for each line of $2, joined to the flag $1 so that no line can become a flag of its own.
        add() {
          while read -r line; do
            if [ -z "$line" ]; then continue; fi
            if [ -z "$1" ] && [[ $line == -* ]]; then line="./$line"; fi
            args+=("$1$line")
          done <<<"${2//$'\r'/}"
        }

        case "$INPUT_COMMAND" in
          verify | run | diff | mutate | red) ref_flag=--since ;;
          gate) ref_flag=--base ;;
          *) refuse 'The command input must be verify, run, diff, gate, mutate or red.' ;;
        esac
        if [ "$INPUT_COMMAND" = gate ] && [ -z "$INPUT_SINCE" ]; then refuse 'gate needs the since input.'; fi
        args=("$INPUT_COMMAND")
        add '' "$INPUT_PATHS"
        add --evidence= "$INPUT_EVIDENCE"
        add --target= "$INPUT_TARGETS"
        add --report= "$INPUT_REPORTS"
        args+=(${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} ${INPUT_LANE:+"--lane=$INPUT_LANE"} ${INPUT_SINCE:+"$ref_flag=$INPUT_SINCE"})
        args+=(${INPUT_MIN_SCORE:+"--min-score=$INPUT_MIN_SCORE"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
        case "$INPUT_ALL" in
          true) args+=(--all) ;;
          false | '') ;;
          *) refuse 'The all input must be true or false.' ;;
        esac
        case "$INPUT_APPROVED" in
          true) args+=(${INPUT_SINCE:+--approved}) ;;
          false | '') ;;
          *) refuse 'The approved input must be true or false.' ;;
        esac

        cli=$(node -p 'path.join(require.resolve("leafproof/package.json"), "../dist/cli.js")' 2>/dev/null) ||
          refuse 'leafproof is not installed in this project. Install its packages before this step.'
        node "$cli" "${args[@]}"
