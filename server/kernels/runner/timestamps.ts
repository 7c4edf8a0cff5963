// A launch's time, from the wrapping timestamps that Level Zero gives.

export interface DeviceTimer {
  ticksPerSecond: number;
  /** Of the device's clock, and of the kernel timestamps that copy its low bits. */
  timestampBits: number;
  kernelTimestampBits: number;
}

/** Ticks are as the driver gave them, so they wrap. */
export interface Timestamps {
  startTicks: bigint;
  endTicks: bigint;
  /** The two clocks at one moment before the launch. */
  anchor?: { hostNs: bigint; ticks: bigint };
  /** By the host's clock, from before that moment until after the end. */
  elapsedNs: number;
}

export interface RawTime {
  stamps: Timestamps;
  timer: DeviceTimer;
}

export interface LaunchTime {
  /** By the device's own timer. Null if the driver has none, and the runner then times the call. */
  durationNs: number | null;
  /** On CLOCK_MONOTONIC_RAW, where the driver can say. */
  startNs?: bigint;
  /** What Level Zero gave for the two, before any of it was believed. */
  raw?: RawTime;
}

/** Room for the GPU's clock to run faster than the host's. */
export const DRIFT = 1.001;

export function launchTime({ startTicks, endTicks, anchor, elapsedNs }: Timestamps, timer: DeviceTimer): LaunchTime {
  const toNs = (ticks: bigint): number => (Number(ticks) * 1e9) / timer.ticksPerSecond;
  const fits = (ns: number): boolean => ns <= elapsedNs * DRIFT;
  const wrappedNs = toNs(BigInt.asUintN(timer.kernelTimestampBits, endTicks - startTicks));
  if (wrappedNs === 0 || !fits(wrappedNs)) return { durationNs: null };

  const sharedBits = Math.min(timer.timestampBits, timer.kernelTimestampBits);
  const waitNs = anchor && toNs(BigInt.asUintN(sharedBits, startTicks - anchor.ticks));
  const placed = waitNs !== undefined && fits(waitNs + wrappedNs);
  // Only the host's clock can tell that a kernel outlasted a whole turn of the counter.
  const turnNs = toNs(1n << BigInt(timer.kernelTimestampBits));
  const turns = Math.floor((elapsedNs * DRIFT - (placed ? waitNs : 0) - wrappedNs) / turnNs);
  return {
    durationNs: Math.round(wrappedNs + turns * turnNs),
    ...(anchor && placed && { startNs: anchor.hostNs + BigInt(Math.round(waitNs)) }),
  };
}
