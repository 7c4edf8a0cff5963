// The main thread's time to draw a frame of 32 live tracks, beside uPlot on the same buckets.
import assert from 'node:assert/strict';
import { blankPage, pageScript } from './live/live-page.ts';
import { withBrowser } from './support/browser.ts';
import { percentile, report, rounded, times } from './support/report.ts';
import type { Drawing } from './timeline/page.ts';

const medianOf = ({ frameMs }: Drawing): number => percentile(frameMs, 0.5);

const content = await pageScript('timeline/page.ts', 'drawing');
await withBrowser(async (browser) => {
  for (const pixelRatio of [1, 2]) {
    const page = await blankPage(browser, 1920, 1080, pixelRatio);
    await page.addScriptTag({ content });
    const ours = await page.evaluate<Drawing>('drawing.timeline()');
    const alike = await page.evaluate<Drawing>('drawing.baseline(true)');
    const meanAlone = await page.evaluate<Drawing>('drawing.baseline(false)');
    await page.close();
    assert(ours.showsSpike, 'The timeline lost a one-sample spike.');
    assert(alike.showsSpike, 'uPlot did not draw the same picture.');

    const worstUsual = percentile(ours.frameMs, 0.95);
    const lead = (other: Drawing): number => medianOf(other) / medianOf(ours);
    const target = { text: '5× uPlot, and 95% of frames under 16 ms', met: lead(alike) >= 5 && worstUsual < 16 };
    report({
      work: `Draw 32 moving tracks of 1600 × 32, pixel ratio ${pixelRatio}`,
      result: `median ${rounded(medianOf(ours))} ms, 95th percentile ${rounded(worstUsual)} ms: ${times(lead(alike))} as fast`,
      baseline: `uPlot ${rounded(medianOf(alike))} ms; with the mean alone, which loses spikes, ${rounded(medianOf(meanAlone))} ms (${times(lead(meanAlone))})`,
      target: pixelRatio === 1 ? target : undefined,
    });
  }
});
