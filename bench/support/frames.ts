import type { Page } from '@playwright/test';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
}

const CATEGORIES = ['disabled-by-default-devtools.timeline', 'disabled-by-default-devtools.timeline.frame'];

/**
 * For each frame that a page draws during `work`, the milliseconds of every task on its main thread since the frame
 * before: events, scripts, garbage collection, layout and paint. They come from Chromium's own trace.
 */
export async function frameCosts(page: Page, work: () => Promise<void>): Promise<number[]> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: CATEGORIES });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const frames = traceEvents.filter(({ name }) => name === 'BeginMainThreadFrame').sort((a, b) => a.ts - b.ts);
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === frames[0].pid && tid === frames[0].tid)
    .sort((a, b) => a.ts - b.ts);

  const costs = frames.map(() => 0);
  let frame = 0;
  for (const { ts, dur = 0 } of tasks) {
    while (frame < frames.length - 1 && frames[frame].ts < ts) frame++;
    costs[frame] += dur / 1000;
  }
  return costs;
}
