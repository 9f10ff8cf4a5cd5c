import { type Adapter, classify, exitFailure, KEYRING, readEvents } from './adapter.js';

interface AgyEvent {
  event?: string;
  result?: { status?: string; error?: string };
}

/** Antigravity. Without `--dangerously-skip-permissions`, which would allow writes outside the workspace. */
export const agy: Adapter = {
  command: 'agy',
  modelFlags: ['--model'],
  keys: ['GEMINI_API_KEY'],
  settings: KEYRING,
  // `--print` takes the prompt as an argument, which has a size limit and shows in the process list.
  input: (content) => `${JSON.stringify({ event: 'user', message: { role: 'user', content } })}\n`,

  args: ({ model, userArgs, cwd }) => [
    ...['--input-format', 'stream-json', '--output-format', 'stream-json'],
    ...['--mode', 'accept-edits', '--sandbox', '--add-dir', cwd],
    ...(model ? ['--model', model] : []),
    ...userArgs,
  ],

  failure(ending) {
    const result = readEvents<AgyEvent>(ending.stdout).findLast(({ event }) => event === 'result')?.result;
    if (result?.status === 'ERROR') return classify(`Antigravity failed: ${result.error}`);
    if (ending.exit !== 0 || ending.wroteManifest) return exitFailure(ending);
    // It exits 0 when it is denied a tool, and says so on stderr.
    const message = `Antigravity wrote no manifest. ${ending.stderr.trim().slice(-1_000)}`;
    return { class: /denied/.test(ending.stderr) ? 'environment-configuration' : 'agent-output', message };
  },
};
