import { loadAddon } from '../system/addons.ts';
import { Parent } from '../system/process/parent.ts';
import type { Methods } from '../system/process/calls.ts';
import type { Poll } from './raw.ts';

/** Results are JSON text, which goes to the server as it is. */
interface PollingAddon {
  cards(): string;
  start(id: string, card: number, sensors: number[], periodMs: number): void;
  drain(): string;
  longestBusyMs(): number;
  stop(id: string): void;
  /** False if a thread is stuck in the driver. */
  stopAll(): boolean;
}

export interface PollingMethods {
  ping: (input: null) => void;
  /** `RawCard[]` */
  cards: (input: null) => string;
  /** The host fails its heartbeat once a sensor has taken `stuckMs`. */
  start: (input: { polls: Poll[]; stuckMs: number }) => void;
  /** `Drained` by poll id. */
  drain: (input: null) => string;
  stop: (id: string) => void;
}

/** Runs a device host over a polling addon. `extend` gives the methods that only this driver has. */
export function servePolling<Addon, Extra extends Methods<Extra>>(
  addonName: string,
  extend: (addon: () => Addon) => Extra,
): void {
  let loaded: (Addon & PollingAddon) | undefined;
  // Loaded within a call, so that its absence is that call's error.
  const addon = (): Addon & PollingAddon => (loaded ??= loadAddon<Addon & PollingAddon>(addonName));
  let limitMs = Infinity;

  const polling: PollingMethods = {
    ping: () => {
      if (loaded && loaded.longestBusyMs() > limitMs) throw new Error(`a sensor did not answer in ${limitMs / 1000} s`);
    },
    cards: () => addon().cards(),
    start: ({ polls, stuckMs }) => {
      limitMs = stuckMs;
      for (const { id, card, sensors, periodMs } of polls) addon().start(id, card, sensors, periodMs);
    },
    drain: () => addon().drain(),
    stop: (id) => addon().stop(id),
  };
  new Parent().serve<PollingMethods>({ ...polling, ...extend(addon) }, () => {
    // An orderly exit would run the driver's destructors under a thread that is still inside it.
    if (loaded && !loaded.stopAll()) process.kill(process.pid, 'SIGKILL');
  });
}
