// The bytes that a browser with an empty cache fetches until each page is on the screen.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import type { Browser, Request } from '@playwright/test';
import { serve, type TestServer } from '../server/testing/serve.ts';
import { API_PREFIX } from '../shared/protocol/endpoint.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { blankPage } from './live/live-page.ts';
import { withBrowser } from './support/browser.ts';
import { report, rounded } from './support/report.ts';

const BUDGET_BYTES = 150_000;
/** The first is what the printed URL opens. Each has something that shows once it has loaded. */
const PAGES = {
  live: '[data-testid=value]',
  kernels: 'main button',
  recordings: 'main button',
  devices: 'main table',
};

interface Fetched {
  kind: 'page' | 'editor' | 'data';
  /** With the response's headers. */
  sent: number;
  gzipped: number;
  plain: number;
}

async function describe(request: Request): Promise<Fetched> {
  const response = (await request.response())!;
  assert(response.status() < 400, `${request.url()} failed.`);
  const body = response.ok() ? await response.body() : Buffer.alloc(0);
  const { responseBodySize, responseHeadersSize } = await request.sizes();
  const { pathname } = new URL(request.url());
  return {
    kind: pathname.includes(API_PREFIX) ? 'data' : pathname.includes('source-editor') ? 'editor' : 'page',
    sent: responseBodySize + responseHeadersSize,
    gzipped: gzipSync(body).length,
    plain: body.length,
  };
}

async function load(browser: Browser, server: TestServer, path: string, shown: string): Promise<Fetched[]> {
  const page = await blankPage(browser, 1280, 720);
  const requests: Request[] = [];
  page.on('requestfinished', (request) => requests.push(request));
  await page.goto(`${server.url}#/${path}`, { waitUntil: 'networkidle' });
  await page.locator(shown).first().waitFor();
  const fetched = await Promise.all(requests.map(describe));
  await page.close();
  return fetched;
}

const server = await serve(['--simulate', 'arc']);
try {
  await withBrowser(async (browser) => {
    for (const [position, [path, shown]] of Object.entries(PAGES).entries()) {
      const fetched = await load(browser, server, path, shown);
      const total = (kind: Fetched['kind'], size: Exclude<keyof Fetched, 'kind'>): number =>
        sumOf(fetched, (one) => (one.kind === kind ? one[size] : 0));
      const kB = (...of: Parameters<typeof total>): string => `${rounded(total(...of) / 1000)} kB`;
      const editor = total('editor', 'plain') > 0 ? `the editor ${kB('editor', 'gzipped')} gzipped, and ` : '';
      report({
        work: `${position === 0 ? 'First page load' : 'Opening a link'}: ${path}`,
        result: `${kB('page', 'gzipped')} gzipped, ${kB('page', 'sent')} as sent with headers; apart from ${editor}${kB('data', 'sent')} of API answers`,
        baseline: `${kB('page', 'plain')} uncompressed`,
        target: { text: 'under 150 kB gzipped, the editor apart', met: total('page', 'gzipped') < BUDGET_BYTES },
      });
    }
  });
} finally {
  await server.stop();
}
