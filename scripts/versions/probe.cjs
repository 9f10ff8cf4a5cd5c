// Preloaded into the Node processes of a test run. Notes the versions that each of Playwright's really has.
const fs = require('node:fs');
const path = require('node:path');

const log = process.env.LEAFPROOF_TEST_VERSIONS_LOG;
const [, folder] = process.argv[1]?.match(/^(.*[\\/]node_modules[\\/](?:@playwright[\\/]test|playwright))[\\/]/) ?? [];
if (log && folder) {
  const { version } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  fs.appendFileSync(log, `${version} ${process.versions.node}\n`);
}
