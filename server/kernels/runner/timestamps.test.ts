import { expect, test } from 'vitest';
import { launchTime } from './timestamps.ts';

/** A tick is 80 ns. */
const timer = (kernelTimestampBits: number, timestampBits = 36) => ({
  ticksPerSecond: 12.5e6,
  timestampBits,
  kernelTimestampBits,
});

test.each([32, 36, 64])('a kernel that crosses the wrap of %i bits keeps its length and its start', (bits) => {
  const top = 2n ** BigInt(bits);
  const anchor = { hostNs: 5_000_000n, ticks: BigInt.asUintN(36, (top << 1n) - 150n) };
  const time = launchTime({ startTicks: top - 100n, endTicks: 25n, anchor, elapsedNs: 20_000 }, timer(bits));
  expect(time).toEqual({ durationNs: 125 * 80, startNs: 5_000_000n + 50n * 80n });
});

test('a tick that is not a whole number of nanoseconds is not rounded', () => {
  const stamps = { startTicks: 0n, endTicks: 12_000_048n, elapsedNs: 2e9 };
  expect(launchTime(stamps, { ...timer(32), ticksPerSecond: 12_000_048 })).toEqual({ durationNs: 1e9 });
});

test('a kernel that outlasts a turn of the counter gets that turn back', () => {
  const turnNs = 2 ** 32 * 80;
  const stamps = { startTicks: 10n, endTicks: 1010n, elapsedNs: turnNs + 1e6 };
  expect(launchTime(stamps, timer(32)).durationNs).toBe(turnNs + 80_000);
});

test('timestamps that cannot be true give no time, and an anchor that cannot gives no start', () => {
  expect(launchTime({ startTicks: 1n, endTicks: 1n, elapsedNs: 1000 }, timer(32))).toEqual({ durationNs: null });
  expect(launchTime({ startTicks: 9n, endTicks: 8n, elapsedNs: 1000 }, timer(32))).toEqual({ durationNs: null });
  const anchor = { hostNs: 0n, ticks: 20n };
  expect(launchTime({ startTicks: 10n, endTicks: 11n, anchor, elapsedNs: 1000 }, timer(32))).toEqual({
    durationNs: 80,
  });
});
