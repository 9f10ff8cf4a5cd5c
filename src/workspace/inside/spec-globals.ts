import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { test as playwrightTest } from '@playwright/test';
import { CONFIGURE_WITHOUT_MODE, ITSELF, LOADED, type RunOrders } from './protocol.js';

type PlaywrightTest = typeof playwrightTest;

function testOf(configDir: string): PlaywrightTest {
  const fromProject = createRequire(path.join(configDir, 'config'));
  try {
    return fromProject('@playwright/test').test;
  } catch {
    return fromProject('playwright/test').test;
  }
}

/** Defines the names that the edited specs use. */
export function defineSpecGlobals({ configDir, loadLog }: RunOrders): void {
  Object.assign(globalThis, {
    [LOADED](spec: string, isMarked: boolean): void {
      if (isMarked) testOf(configDir).fail();
      if (fs.existsSync(loadLog)) fs.appendFileSync(loadLog, `${JSON.stringify(spec)}\n`);
    },
    [CONFIGURE_WITHOUT_MODE](options: Parameters<PlaywrightTest['describe']['configure']>[0]): void {
      testOf(configDir).describe.configure(options.mode === 'serial' ? { ...options, mode: undefined } : options);
    },
  });
  Object.defineProperty(Function.prototype, ITSELF, {
    configurable: true,
    get(): unknown {
      return this;
    },
  });
}
