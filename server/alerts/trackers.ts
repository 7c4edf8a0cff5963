// The state that one rule keeps about one series. Times are nanoseconds on the feed's clock.

export type Transition = { state: 'firing' | 'noticed'; sinceNs: bigint; from?: number } | { state: 'resolved' };

export interface Tracker {
  /** `timeNs` is lazy because most values change nothing. */
  observe(value: number, timeNs: () => bigint): Transition | undefined;
  /** Samples are missing here, so a condition cannot be said to have held throughout. */
  interrupt(): void;
  /** Takes over an alert that is firing already. */
  resume?(): void;
}

/** Fires once `breaches` has held for a time, and ends when `recovers` does. */
export function sustained(
  breaches: (value: number) => boolean,
  recovers: (value: number) => boolean,
  forMs: number,
): Tracker {
  const forNs = BigInt(Math.round(forMs * 1e6));
  let sinceNs: bigint | undefined;
  let firing = false;
  return {
    observe(value, timeNs) {
      if (firing) {
        firing = !recovers(value);
        return firing ? undefined : { state: 'resolved' };
      }
      if (!breaches(value)) return (sinceNs = undefined);
      const nowNs = timeNs();
      const startNs = (sinceNs ??= nowNs);
      if (nowNs - startNs < forNs) return undefined;
      firing = true;
      sinceNs = undefined;
      return { state: 'firing', sinceNs: startNs };
    },
    interrupt: () => void (sinceNs = undefined),
    resume: () => void (firing = true),
  };
}

export function changing(by: number): Tracker {
  let reference: number | undefined;
  return {
    observe(value, timeNs) {
      const from = (reference ??= value);
      if (Math.abs(value - from) < by) return undefined;
      reference = value;
      return { state: 'noticed', sinceNs: timeNs(), from };
    },
    interrupt() {},
  };
}
