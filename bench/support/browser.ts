import { chromium, type Browser } from '@playwright/test';
import playwright from '../../e2e/playwright.config.ts';

export async function withBrowser<Result>(work: (browser: Browser) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}
