import { expect, test } from 'vitest';
import { isSpoilt } from './query-report.ts';

// A flag's value is its bit in the library's word. Good reports of a Max 1550 have ReportCtxSwitchLost set.
test.each([
  ['ReportLost', 1, true],
  ['ReportInconsistent', 4n, true],
  ['ReportContextMismatch', 0x20, true],
  ['ReportQueryModeMismatch', 0x40, true],
  ['ReportQueryModeMismatch', 0n, false],
  ['ReportCtxSwitchLost', 8, false],
])('a report whose %s is %s is spoilt: %s', (flag, value, spoilt) => {
  expect(isSpoilt(['GpuTime', flag], [1000, value])).toBe(spoilt);
});
