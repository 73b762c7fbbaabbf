import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM } from './machine.js';

const QUIET_AND_LOCAL = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--no-proxy-server',
  // The rule covers addresses as well as names, so nothing but loopback can be reached.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

/** One Chromium for a file or a `describe`. Each `newPage` is a new profile, and fails its test if a script throws. */
export function sharedBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET_AND_LOCAL });
  });
  afterAll(() => browser?.close());
  return {
    async newPage(options = {}) {
      const context = await browser.newContext({ ...DESKTOP, locale: 'en-US', ...options });
      const errors = [];
      context.on('weberror', (thrown) => errors.push(thrown.error()));
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      return context.newPage();
    },
  };
}
