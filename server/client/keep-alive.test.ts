import { expect, onTestFinished, test, vi } from 'vitest';
import { readEventSet } from '../../shared/api/event-sets.ts';
import { EventSet } from './client.entry.ts';

test('a running set is read often enough to outlast the server’s idle hour, and a stopped one is not', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let reads = 0;
  const set = new EventSet({ call: async (endpoint) => void (reads += Number(endpoint === readEventSet)) }, 'id');
  await set.start();
  vi.advanceTimersByTime(3_600_000);
  await set.stop();
  vi.advanceTimersByTime(3_600_000);
  expect(reads).toBe(6);
});
