#!/usr/bin/env node
import { main } from './commands/main.js';

// A reader such as `head` may close the pipe early; the exit code still gives the verdict.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
