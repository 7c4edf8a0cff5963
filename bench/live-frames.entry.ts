// The main thread's time for a whole frame of the real Live page with 32 tracks in view, at 20 kHz.
// `npm run bench -- live-frames SECONDS` changes the length of each part.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { PERIOD_NS, withLab } from './live/lab.ts';
import { blankPage, showLive } from './live/live-page.ts';
import { onTracksDrawn } from './live/tracks-drawn.ts';
import { withBrowser } from './support/browser.ts';
import { frameCosts } from './support/frames.ts';
import { percentile, report, rounded } from './support/report.ts';

const TRACKS = 32;
/** As tall as 32 tracks need. */
const [WIDTH, HEIGHT] = [1920, 1700];
const WINDOW_MS = 10_000;
const seconds = Number(process.argv[2] ?? 15);

const DRAWN = 'tracks drawn';

const describe = (framesMs: number[]): string =>
  `median ${rounded(percentile(framesMs, 0.5))} ms, 95th percentile ${rounded(percentile(framesMs, 0.95))} ms`;

/** Zooms in by about 25 times and out again, over and over. */
async function zoom(page: Page): Promise<void> {
  await page.mouse.move(WIDTH / 2, HEIGHT / 2);
  await page.keyboard.down('Control');
  for (let step = 0, endMs = performance.now() + seconds * 1000; performance.now() < endMs; step++) {
    await page.mouse.wheel(0, step % 80 < 40 ? -10 : 10);
  }
  await page.keyboard.up('Control');
}

async function checkInView(page: Page): Promise<void> {
  const bottoms = await page
    .getByTestId('value')
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().bottom));
  assert.equal(bottoms.filter((bottom) => bottom <= HEIGHT).length, TRACKS, 'Not every track is in view.');
}

await withLab(PERIOD_NS.at20kHz, (lab) =>
  withBrowser(async (browser) => {
    const fullMs = performance.now() + WINDOW_MS;
    for (const pixelRatio of [1, 2]) {
      const page = await blankPage(browser, WIDTH, HEIGHT, pixelRatio);
      await page.addInitScript(`(${onTracksDrawn.toString()})(() => performance.mark('${DRAWN}'))`);
      await showLive(page, lab, TRACKS);
      await checkInView(page);
      await sleep(Math.max(2000, fullMs - performance.now()));
      const activities = { following: () => sleep(seconds * 1000), 'zooming under the pointer': () => zoom(page) };
      for (const [activity, work] of Object.entries(activities)) {
        const { elapsedMs, cpuMs } = await frameCosts(page, work, DRAWN);
        const target = { text: '95% of frames under 16 ms of main-thread time', met: percentile(cpuMs, 0.95) < 16 };
        report({
          work: `The Live page’s whole frame, ${TRACKS} tracks at ${lab.rate}, ${WIDTH} × ${HEIGHT}, pixel ratio ${pixelRatio}, ${activity}`,
          result: `${describe(cpuMs)} of CPU time, in ${cpuMs.length} frames; with waits for a core, ${describe(elapsedMs)}`,
          target: pixelRatio === 1 ? target : undefined,
          simulated: true,
        });
      }
      await page.close();
    }
  }),
);
