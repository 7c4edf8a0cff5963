import path from 'node:path';
import type { Browser, Page } from '@playwright/test';
import { build, type Rolldown } from 'vite';
import { getTimeline } from '../../shared/api/timeline.ts';
import { LIVE } from '../../shared/protocol/messages.ts';
import { encodeField, formatAddress } from '../../web/core/address.ts';
import type { Lab } from './lab.ts';

/** A module of bench/ as a script for a page, which puts its exports in a global. */
export async function pageScript(entry: string, name: string): Promise<string> {
  const lib = { entry: path.resolve('bench', entry), name, formats: ['iife' as const] };
  const built = await build({ configFile: false, logLevel: 'warn', build: { lib, write: false, minify: false } });
  return (built as Rolldown.RolldownOutput[])[0].output[0].code;
}

export function blankPage(browser: Browser, width: number, height: number, pixelRatio = 1): Promise<Page> {
  return browser.newPage({ viewport: { width, height }, deviceScaleFactor: pixelRatio });
}

/** Opens the real Live page on the lab's first counters alone, and waits until each shows a value. */
export async function showLive(page: Page, { server, series }: Lab, trackCount: number): Promise<void> {
  const tracks = series.slice(0, trackCount).map(({ id }) => id);
  const index = await server.api.call(getTimeline, { source: LIVE });
  const hidden = index.series.map(({ id }) => id).filter((id) => !tracks.includes(id));
  const fields = { tracks: encodeField(tracks), hidden: encodeField(hidden), picker: encodeField(false) };
  await page.addInitScript(() => localStorage.setItem('zescope.welcomed', 'yes'));
  await page.goto(server.url + formatAddress({ path: ['live'], fields }));
  await page.waitForFunction(
    (count) =>
      [...document.querySelectorAll('[data-testid=value]')].filter(({ textContent }) => /\d/.test(textContent))
        .length >= count,
    trackCount,
    { timeout: 120_000 },
  );
}
