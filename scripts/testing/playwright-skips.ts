import type { Reporter, TestCase } from '@playwright/test/reporter';
import { reportSkips } from './skips.ts';

export default class SkipReporter implements Reporter {
  readonly #names: string[] = [];

  onTestEnd(test: TestCase): void {
    if (test.outcome() === 'skipped') this.#names.push(test.titlePath().join(' ').trim());
  }

  async onEnd(): Promise<{ status: 'failed' } | undefined> {
    return reportSkips(this.#names) ? undefined : { status: 'failed' };
  }

  printsToStdio(): boolean {
    return false;
  }
}
