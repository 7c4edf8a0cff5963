// The main thread's time to draw a frame of 32 live tracks, beside uPlot on the same buckets.
import assert from 'node:assert/strict';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { build, type Rolldown } from 'vite';
import playwright from '../e2e/playwright.config.ts';
import type { Drawing } from './timeline/page.ts';

const CONTENDERS = {
  timeline: 'timeline()',
  'uPlot, mean and extremes': 'baseline(true)',
  'uPlot, mean alone': 'baseline(false)',
};

async function pageScript(): Promise<string> {
  const lib = { entry: path.resolve('bench/timeline/page.ts'), name: 'drawing', formats: ['iife' as const] };
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'warn',
    build: { lib, write: false },
  })) as Rolldown.RolldownOutput[];
  return output[0].code;
}

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
const rounded = (value: number): number => Number(value.toPrecision(3));

const content = await pageScript();
const browser = await chromium.launch(playwright.use?.launchOptions);
try {
  for (const deviceScaleFactor of [1, 2]) {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 }, deviceScaleFactor });
    await page.addScriptTag({ content });
    const drawings: Drawing[] = [];
    for (const call of Object.values(CONTENDERS)) drawings.push(await page.evaluate<Drawing>(`drawing.${call}`));
    assert(drawings[0].showsSpike, 'The timeline lost a one-sample spike.');

    console.log(`Pixel ratio ${deviceScaleFactor}`);
    console.table(
      drawings.map(({ frameMs, showsSpike }, position) => ({
        drawn: Object.keys(CONTENDERS)[position],
        'median (ms)': rounded(percentile(frameMs, 0.5)),
        '95th percentile (ms)': rounded(percentile(frameMs, 0.95)),
        'times the timeline’s': rounded(percentile(frameMs, 0.5) / percentile(drawings[0].frameMs, 0.5)),
        'shows the spike': showsSpike,
      })),
    );
    await page.close();
  }
} finally {
  await browser.close();
}
