import { defineConfig } from '@playwright/test';
import { findProgram } from '../server/system/programs.ts';

const browser = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => findProgram(name, process.env))
  .find(Boolean);

export default defineConfig({
  outputDir: '../test-results',
  workers: 1,
  reporter: [['list'], ['../scripts/testing/playwright-skips.ts']],
  forbidOnly: Boolean(process.env.CI),
  // Only a hang should fail a test on time, however slow the machine.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 90_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: browser,
      // In any other locale Chromium silently ignores a chosen file whose path is not ASCII, as a test's folder may be.
      env: { ...process.env, LC_ALL: 'C.UTF-8' },
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
    },
  },
});
