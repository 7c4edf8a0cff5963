// What a user does in the lanes, as real input events. Each ends with a rest, in which the page catches up.
import assert from 'node:assert/strict';
import type { Page } from '@playwright/test';

const REST_MS = 400;

async function pointAt(page: Page, across: number, down: number, steps = 1): Promise<void> {
  const { x, y, width, height } = (await page.getByRole('img', { name: 'Thread lanes' }).boundingBox())!;
  await page.mouse.move(x + across * width, y + down * height, { steps });
}

async function zoom(page: Page, wheelPx: number, notches: number): Promise<void> {
  await page.keyboard.down('Control');
  for (let notch = 0; notch < notches; notch++) await page.mouse.wheel(0, wheelPx);
  await page.keyboard.up('Control');
  await page.waitForTimeout(REST_MS);
}

async function drag(page: Page, from: number, to: number): Promise<void> {
  await pointAt(page, from, 0.5);
  await page.mouse.down();
  await pointAt(page, to, 0.5, 40);
  await page.mouse.up();
  await page.waitForTimeout(REST_MS);
}

/** Zoomed in only a little, so that most bars stay in view. */
async function pan(page: Page): Promise<void> {
  await pointAt(page, 0.5, 0.5);
  await zoom(page, -20, 2);
  const before = page.url();
  await page.keyboard.down('Shift');
  await drag(page, 0.4, 0.6);
  await drag(page, 0.6, 0.3);
  await page.keyboard.up('Shift');
  assert.notEqual(page.url(), before);
  await page.keyboard.press('0');
}

export const gestures: Record<string, (page: Page) => Promise<void>> = {
  async zoom(page) {
    await pointAt(page, 0.4, 0.5);
    for (const wheelPx of [-4, -30, 30, 4]) await zoom(page, wheelPx, 20);
  },
  pan,
  async hover(page) {
    await pointAt(page, 0.05, 0.1);
    await pointAt(page, 0.95, 0.9, 60);
    assert.match(await page.getByRole('tooltip').innerText(), /Work-group\s+\d+/);
  },
  async 'select a range and pan'(page) {
    await drag(page, 0.2, 0.8);
    await page.getByText(/^[\d,]{7} threads selected/).waitFor();
    await pan(page);
    await page.keyboard.press('Escape');
  },
};
