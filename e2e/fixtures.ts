import { test as base, expect } from '@playwright/test';
import { serve, type TestServer } from '../server/testing/serve.ts';

export const test = base.extend<{ startServer: typeof serve; pageErrors: string[] }>({
  /** Starts built servers, and stops them when the test ends. */
  // eslint-disable-next-line no-empty-pattern
  startServer: async ({}, use) => {
    const servers: TestServer[] = [];
    await use(async (...args) => {
      servers.push(await serve(...args));
      return servers.at(-1)!;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
  /** Any uncaught error in the page fails the test. */
  pageErrors: [
    async ({ page }, use) => {
      const errors: string[] = [];
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
