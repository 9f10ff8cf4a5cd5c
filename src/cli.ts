#!/usr/bin/env node
import { main } from './commands/main.js';

// A reader such as `head` may close the pipe early, and a terminal may hang up. The exit code still gives the verdict,
// and child processes and copies still have to be cleared away.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
