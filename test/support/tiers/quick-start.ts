// Most of an end-to-end test's time goes on starting Node processes. They all inherit this environment.
import { fileURLToPath } from 'node:url';

const codeCache = fileURLToPath(new URL('code-cache.cjs', import.meta.url));
const options = `--require ${JSON.stringify(codeCache)} --v8-pool-size=1`;
const { NODE_OPTIONS = '' } = process.env;
if (!NODE_OPTIONS.includes(options)) process.env.NODE_OPTIONS = `${NODE_OPTIONS} ${options}`.trim();

// Node parses these certificates at each start, and no test uses TLS.
delete process.env.NODE_EXTRA_CA_CERTS;
