import type * as Playwright from '@playwright/test';
import { NAVIGATION_ATTACHMENT } from '../../model/own-files.js';

/** How Playwright's own tracing hears of each new context. No public API does so without opening a page. */
interface WithListeners {
  _instrumentation?: {
    addListener(listener: { runAfterCreateBrowserContext(context: Playwright.BrowserContext): unknown }): void;
  };
}

/** Playwright waits for `listener` before it hands the context out. */
export function onNewContext(
  { chromium }: typeof Playwright,
  listener: (context: Playwright.BrowserContext) => unknown,
): void {
  (chromium as WithListeners)._instrumentation?.addListener({ runAfterCreateBrowserContext: listener });
}

/** Attaches the status of each navigation to the running test, until it fails. No step holds a status. */
export function reportNavigations(playwright: typeof Playwright): void {
  const report = (response: Playwright.Response): void => {
    try {
      const { attachments, errors } = playwright.test.info();
      if (errors.length > 0 || !response.request().isNavigationRequest() || response.frame().parentFrame()) return;
      // The query is left out, since it may hold a token.
      const body = Buffer.from(JSON.stringify({ status: response.status(), path: new URL(response.url()).pathname }));
      attachments.push({ name: NAVIGATION_ATTACHMENT, contentType: 'application/json', body });
    } catch {
      // No test is running, or the response belongs to a popup that has no frame yet.
    }
  };
  onNewContext(playwright, (context) => context.on('response', report));
}
