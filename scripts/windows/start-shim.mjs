// Runs under wine: starts the agent `shim`, which is a .cmd file on PATH, and prints what it printed.
import { createAgent } from '../../dist/driver.js';

const cwd = process.cwd();
const env = { ...process.env, PATH: `${cwd};${process.env.PATH}` };
const agent = createAgent({ agent: 'custom', agentCmd: 'shim', agentArgs: ['two words'], env });
console.log(JSON.stringify(await agent.run({ prompt: '', cwd, worker: 'check', manifestPath: 'shim.cmd' })));
