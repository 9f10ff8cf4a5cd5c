// Preloaded into every measured Node process, children included.
const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

if (isMainThread)
  process.on('exit', () =>
    fs.appendFileSync(process.env.BENCH_USAGE_FILE, `${JSON.stringify(process.resourceUsage())}\n`),
  );
