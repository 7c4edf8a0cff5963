import { expect, test, vi } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { Follower } from './follower.ts';

test('a recording that ends before its program says so, and not that the program launched nothing', async () => {
  const send = vi.fn(async () => ({ recording: false }));
  const follower = new Follower({
    folder: temporaryFolder(),
    plan: { queries: [], knownDevices: [] },
    filters: [],
    send,
  });
  await expect.poll(() => send).toHaveBeenCalled();
  expect((await follower.finish()).warnings).toEqual([expect.stringContaining('ended before the program did')]);
});
