import { test as base, expect } from '@playwright/test';
import { Simulator } from '../server/devices/simulator/testing/simulator.ts';
import { serve, type TestServer } from '../server/testing/serve.ts';

/** The browser logs these by itself, whatever the page makes of the failure. */
const NETWORK_FAILURE = /^Failed to load resource|^WebSocket connection to/;

interface Fixtures {
  /** Starts built servers, and stops them when the test ends. */
  startServer: typeof serve;
  /** Makes simulated machines, which outlive the servers that use them. */
  simulate: (...args: ConstructorParameters<typeof Simulator>) => Simulator;
  /** Any uncaught error, and any error in the console, fails the test. */
  pageErrors: string[];
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern
  simulate: async ({}, use) => {
    const made: Simulator[] = [];
    await use((...args) => made[made.push(new Simulator(...args)) - 1]);
    for (const simulator of made) simulator.close();
  },
  startServer: async ({ simulate: _ }, use) => {
    const servers: TestServer[] = [];
    await use(async (...args) => {
      servers.push(await serve(...args));
      return servers.at(-1)!;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
  pageErrors: [
    async ({ page }, use) => {
      const errors: string[] = [];
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      page.on('console', (message) => {
        if (message.type() === 'error' && !NETWORK_FAILURE.test(message.text())) errors.push(message.text());
      });
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
