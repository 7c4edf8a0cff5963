// A recording of a million threads on the real page: opening it beside speedscope, then the frames of moving in it.
// The argument `open` or `frames` runs that half, and a second one sets the rounds of opening.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Browser, Page } from '@playwright/test';
import { createRecording } from '../server/recordings/file/create.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { serve } from '../server/testing/serve.ts';
import { listDevices } from '../shared/api/devices.ts';
import { median } from '../shared/base/numbers.ts';
import { withBrowser } from './support/browser.ts';
import { frameCosts } from './support/frames.ts';
import { percentile, report, rounded, times } from './support/report.ts';
import { gestures } from './threads/gestures.ts';
import { letWindowSettle, longestTaskMs, timeTo, watchedPage } from './threads/page.ts';
import { openInSpeedscope } from './threads/speedscope.ts';
import { gpuTable, slowGroups } from './threads/tables.ts';

const THREADS = 1_000_000;
const NAME = 'million';
const FRAME_MS = 16;

const [half, rounds = '3'] = process.argv.slice(2) as (string | undefined)[];
const dataDir = makeScratchFolder('bench');
const table = gpuTable(THREADS);

/** A server that has just started, and has never read the recording. */
async function withPage<Result>(
  browser: Browser,
  ratio: number,
  work: (page: Page, url: string) => Promise<Result>,
): Promise<Result> {
  const server = await serve([], { dataDir });
  const page = await watchedPage(browser, ratio);
  try {
    await server.api.call(listDevices, {});
    return await work(page, server.url);
  } finally {
    await page.close();
    await server.stop();
  }
}

interface Opening {
  firstMs: number;
  exactMs: number;
  longestTaskMs: number;
}

async function opened(page: Page): Promise<Opening> {
  const [exactMs, firstMs] = [await timeTo(page, 'exact picture'), await timeTo(page, 'any picture')];
  const opening = { firstMs, exactMs, longestTaskMs: await longestTaskMs(page) };
  const text = await page.getByRole('region', { name: 'Threads', exact: true }).innerText();
  assert(text.includes(`${slowGroups(THREADS).length} of 1,000,000 work-groups took`), text);
  return opening;
}

const ways: Record<string, (page: Page, url: string) => Promise<unknown>> = {
  async 'from its link, with nothing cached'(page, url) {
    await letWindowSettle(page);
    await page.goto(`${url}#/recordings/${NAME}`);
  },
  async 'by a click in the library'(page, url) {
    await page.goto(`${url}#/recordings`);
    await page.getByRole('link', { name: NAME, exact: true }).click();
  },
};

async function measureOpening(browser: Browser): Promise<void> {
  const baselineMs = median(await openInSpeedscope(browser, table, Number(rounds)));
  for (const [way, open] of Object.entries(ways)) {
    const samples: Opening[] = [];
    while (samples.length < Number(rounds))
      samples.push(await withPage(browser, 1, (page, url) => open(page, url).then(() => opened(page))));
    const typical = (figure: keyof Opening): number => median(samples.map((sample) => sample[figure]));
    const [firstMs, exactMs, taskMs] = [typical('firstMs'), typical('exactMs'), typical('longestTaskMs')];
    report({
      work: `Open a recording of a million threads ${way}`,
      result:
        `every record in ${rounded(exactMs)} ms, after the stored preview at ${rounded(firstMs)} ms; ` +
        `longest task ${taskMs > 0 ? rounded(taskMs) : 'under 50'} ms`,
      baseline: `speedscope loads every record in ${rounded(baselineMs)} ms: ${times(baselineMs / exactMs)}`,
    });
  }
}

async function measureFrames(page: Page, url: string, ratio: number): Promise<void> {
  await page.goto(`${url}#/recordings/${NAME}`);
  await opened(page);
  const costs: Record<string, number[]> = {};
  let worstCpuMs = 0;
  for (const [name, gesture] of Object.entries(gestures)) {
    const { elapsedMs, cpuMs } = await frameCosts(page, () => gesture(page));
    costs[name] = elapsedMs;
    worstCpuMs = Math.max(worstCpuMs, percentile(cpuMs, 0.95));
  }
  const all = Object.values(costs).flat();
  const each = Object.entries(costs).map(([name, frames]) => `${name} ${rounded(percentile(frames, 0.95))} ms`);
  const met = Object.values(costs).every((frames) => percentile(frames, 0.95) < FRAME_MS);
  report({
    work: `Pan and zoom a million threads, pixel ratio ${ratio}`,
    result:
      `of ${all.length} frames, median ${rounded(median(all))} ms, 95th percentile ${rounded(percentile(all, 0.95))} ms ` +
      `(${each.join(', ')}), worst ${rounded(percentile(all, 1))} ms; ` +
      `less the waits for a core, the worst gesture's 95th percentile is ${rounded(worstCpuMs)} ms`,
    target: ratio === 1 ? { text: `95% of each gesture's frames under ${FRAME_MS} ms`, met } : undefined,
  });
}

mkdirSync(path.join(dataDir, 'recordings'));
const about = { name: NAME, kind: 'import', owner: 'owner' } as const;
await createRecording(path.join(dataDir, 'recordings', `${NAME}.zescope`), about, (contents) => {
  contents.threads(table);
  return {};
});
await withBrowser(async (browser) => {
  if (half !== 'frames') await measureOpening(browser);
  for (const ratio of half === 'open' ? [] : [1, 2])
    await withPage(browser, ratio, (page, url) => measureFrames(page, url, ratio));
});
