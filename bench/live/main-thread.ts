import type { Browser, Page } from '@playwright/test';

/** Of Chromium's trace format. Times are microseconds. */
interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
}

const DRAWN = 'tracks drawn';

/** Leaves a mark in the trace whenever the tracks' canvas is drawn. Call it before the page loads. */
export async function markDrawing(page: Page): Promise<void> {
  await page.addInitScript((mark) => {
    const { prototype } = CanvasRenderingContext2D;
    prototype.putImageData = new Proxy(prototype.putImageData, {
      apply(put, context: CanvasRenderingContext2D, args): void {
        Reflect.apply(put, context, args);
        if (context.canvas.closest('[data-testid=plot]')) performance.mark(mark);
      },
    });
  }, DRAWN);
}

/**
 * The page's main-thread time for each frame of the tracks while `work` goes on: every task since the frame before,
 * so messages, scripts, garbage collection, layout, painting and the commit all count.
 */
export async function frameTimesMs(browser: Browser, page: Page, work: () => Promise<unknown>): Promise<number[]> {
  await browser.startTracing(page, { categories: ['blink.user_timing', 'disabled-by-default-devtools.timeline'] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const marks = traceEvents.filter(({ name }) => name === DRAWN);
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === marks[0].pid && tid === marks[0].tid)
    .sort((a, b) => a.ts - b.ts);

  const framesMs: number[] = [];
  let busyUs = 0;
  for (const { ts, dur = 0 } of tasks) {
    busyUs += dur;
    if (!marks.some((mark) => mark.ts >= ts && mark.ts <= ts + dur)) continue;
    framesMs.push(busyUs / 1000);
    busyUs = 0;
  }
  // The first includes the start of the trace.
  return framesMs.slice(1);
}
