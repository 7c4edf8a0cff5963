import type { Reporter, TestModule } from 'vitest/node';
import { reportSkips } from './skips.ts';

export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const names = modules.flatMap(({ children, relativeModuleId }) =>
      [...children.allTests('skipped')].map(({ fullName }) => `${relativeModuleId}: ${fullName}`),
    );
    if (!reportSkips(names)) process.exitCode = 1;
  }
}
