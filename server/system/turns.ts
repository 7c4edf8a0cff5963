import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 10;

/** For long work on the thread that serves viewers. It awaits the returned function between its steps. */
export function takingTurns(): () => Promise<void> | undefined {
  let startMs = performance.now();
  return () => {
    if (performance.now() - startMs < TURN_MS) return undefined;
    return nextTurn().then(() => void (startMs = performance.now()));
  };
}
