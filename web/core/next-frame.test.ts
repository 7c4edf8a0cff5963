import { expect, onTestFinished, test, vi } from 'vitest';
import { inNextFrame } from './next-frame.ts';

test('work shares one frame, and a failure costs the rest nothing', () => {
  const [requestFrame, reportError, later] = [vi.fn(), vi.fn(), vi.fn()];
  vi.stubGlobal('requestAnimationFrame', requestFrame).stubGlobal('reportError', reportError);
  onTestFinished(() => void vi.unstubAllGlobals());
  const failure = new Error('failed');
  inNextFrame(() => {
    throw failure;
  });
  inNextFrame(later);

  expect(requestFrame).toHaveBeenCalledOnce();
  requestFrame.mock.calls[0][0]();
  expect(reportError.mock.calls).toEqual([[failure]]);
  expect(later).toHaveBeenCalledOnce();
});
