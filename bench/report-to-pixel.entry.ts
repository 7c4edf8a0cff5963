// From the timestamp of each report to the frame that showed it, in a browser on the real Live page.
// `npm run bench -- report-to-pixel SECONDS` changes how long.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from './live/frame-probe.ts';
import { PERIOD_NS, withLab, type Lab } from './live/lab.ts';
import { blankPage, pageScript, showLive } from './live/live-page.ts';
import { withBrowser } from './support/browser.ts';
import { percentile, report, rounded } from './support/report.ts';

const TRACKS = 8;
const WINDOW_NS = 10e9;
const WARM_UP_MS = 3000;
const seconds = Number(process.argv[2] ?? 30);

/**
 * The age of each report at `seenNs` of its frame. Reports are evenly spaced, and those of a frame's newest bucket are
 * put down to the next frame, since some of them may not have been in it yet.
 */
function agesMs(frames: Frame[], seenNs: (frame: Frame) => number): number[] {
  const ages: number[] = [];
  let reportNs = frames[0].newestNs;
  for (const frame of frames.slice(1)) {
    for (; reportNs < frame.newestNs; reportNs += PERIOD_NS.at20kHz) ages.push((seenNs(frame) - reportNs) / 1e6);
  }
  return ages;
}

const describe = (ages: number[]): string =>
  `median ${rounded(percentile(ages, 0.5))} ms, 99th percentile ${rounded(percentile(ages, 0.99))} ms, worst ${rounded(percentile(ages, 1))} ms`;

function watch(lab: Lab, probe: string): Promise<{ frames: Frame[]; offsetMs: number }> {
  return withBrowser(async (browser) => {
    const page = await blankPage(browser, 1920, 1080);
    await page.addInitScript(`${probe}; globalThis.probe = probe;`);
    await showLive(page, lab, TRACKS);
    const offsetsMs = [await page.evaluate<number>(`probe.axisOffsetMs('${lab.server.token}')`)];
    await sleep(WARM_UP_MS);
    const first = await page.evaluate<number>('probe.frames.length');
    await sleep(seconds * 1000);
    const frames = await page.evaluate<Frame[]>(`probe.frames.slice(${first})`);
    offsetsMs.push(await page.evaluate<number>(`probe.axisOffsetMs('${lab.server.token}')`));
    const inkError = await page.evaluate<number>(`probe.inkError(${WINDOW_NS})`);
    assert(Math.abs(inkError) <= 3, `The newest bucket is ${inkError} pixels from where the tracks end.`);
    // The clocks drift apart a little, and the larger offset gives the larger ages.
    return { frames: frames.filter(({ shownMs }) => shownMs !== undefined), offsetMs: Math.max(...offsetsMs) };
  });
}

const probe = await pageScript('live/frame-probe.ts', 'probe');
await withLab(PERIOD_NS.at20kHz, async (lab) => {
  const { frames, offsetMs } = await watch(lab, probe);
  const shown = agesMs(frames, ({ shownMs }) => (shownMs! + offsetMs) * 1e6);
  report({
    work: `Report to pixel at ${lab.rate}: ${TRACKS} tracks on the Live page at 1920 × 1080, ${frames.length} frames`,
    result: describe(shown),
    baseline: `as they leave the server: ${describe(agesMs(frames, ({ presentNs }) => presentNs))}`,
    target: { text: '99th percentile under 100 ms', met: percentile(shown, 0.99) < 100 },
    simulated: true,
  });
});
