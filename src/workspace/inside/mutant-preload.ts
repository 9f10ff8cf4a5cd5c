// Loaded first by every Node process of a mutation run: the build, the servers, their children and Playwright.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { installProbe } from './mutants/probe.js';
import { Channel, FOLDER_VARIABLE, type MutantGlobals, type MutantSwitch } from './mutants/protocol.js';

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];

const globals = globalThis as unknown as MutantGlobals;
const folder = process.env[FOLDER_VARIABLE];
/** Opened when it is first needed, since most processes hold no instrumented code. */
let channel: Channel | undefined;
/** Kept until the running code yields, so that a hot loop reads no file. */
let state: MutantSwitch | undefined;

globals.$leafproofSwitch = () => {
  if (state) return state;
  channel ??= new Channel(folder);
  state = channel.get();
  Promise.resolve().then(() => {
    state = undefined;
  });
  return state;
};
globals.$leafproofHits = (hits) => {
  const tests = globals.$leafproofTests;
  channel?.log({ hits, side: tests ? 'tests' : 'server', test: tests?.current });
};
if (folder) {
  installProbe();
  subscribe('http.server.request.start', (message) => {
    const { method = '' } = (message as { request: IncomingMessage }).request;
    if (!READING_METHODS.includes(method) && globals.$leafproofSwitch().isLearning) channel?.log({ wrote: true });
  });
}
