#!/bin/sh
# Has the real Codex and Claude Code CLIs complete a red and an expand run against a mock model. See docs/contributing/checks.md.
# usage: sh scripts/real-agents.sh [FOLDER that keeps the CLIs for the next time]
set -eu
if [ $# -gt 0 ]; then
  clis=$(realpath -m "$1")
else
  clis=$(mktemp -d)
  trap 'rm -rf "$clis"' EXIT
fi
cd "$(dirname "$0")/.."
npm install --prefix "$clis" --ignore-scripts --no-audit --no-fund @openai/codex@0.177.4 @anthropic-ai/claude-code@2.1.358
npx tsup --no-dts --silent
[ "$(id -u)" = 0 ] && isolate=-n || isolate=-rn
env -i PATH="$PATH" unshare "$isolate" sh -c 'ip link set lo up && node scripts/real-agents/run.mjs "$0"' "$clis"
