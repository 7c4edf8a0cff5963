import type { Page } from '@playwright/test';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  tdur?: number;
}

/** For each frame. Elapsed time also counts the waits for a core, and CPU time does not. */
export interface FrameCosts {
  elapsedMs: number[];
  cpuMs: number[];
}

const CATEGORIES = [
  'blink.user_timing',
  'disabled-by-default-devtools.timeline',
  'disabled-by-default-devtools.timeline.frame',
];

/**
 * For each frame that a page draws during `work`, the milliseconds of every task on its main thread since the frame
 * before: events, scripts, garbage collection, layout and paint. They come from Chromium's own trace. With the name of a
 * `performance.mark`, only frames that set it count, and they bear the cost of those between.
 */
export async function frameCosts(
  page: Page,
  work: () => Promise<void>,
  mark = 'BeginMainThreadFrame',
): Promise<FrameCosts> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: CATEGORIES });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const frames = traceEvents.filter(({ name }) => name === mark).sort((a, b) => a.ts - b.ts);
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === frames[0].pid && tid === frames[0].tid)
    .sort((a, b) => a.ts - b.ts);

  const costs = { elapsedMs: frames.map(() => 0), cpuMs: frames.map(() => 0) };
  let frame = 0;
  for (const { ts, dur = 0, tdur = dur } of tasks) {
    while (frame < frames.length - 1 && frames[frame].ts < ts) frame++;
    costs.elapsedMs[frame] += dur / 1000;
    costs.cpuMs[frame] += tdur / 1000;
  }
  return costs;
}
