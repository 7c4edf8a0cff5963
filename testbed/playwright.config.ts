import { defineConfig } from '@playwright/test';
import pageTests from '../e2e/playwright.config.ts';

export default defineConfig({ ...pageTests, testMatch: '*.spec.ts', outputDir: '../test-results/testbed' });
