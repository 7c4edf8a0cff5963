import os from 'node:os';
import { ZescopeError } from '../../../shared/base/errors.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm forwards the signal that the terminal has already sent us, which is not a second press. */
const ECHO_MS = 500;

/** A shell's exit code for a process that a signal ended. */
export const exitCodeOfSignal = (signal: NodeJS.Signals): number => 128 + os.constants.signals[signal];

/** The first signal asks the work to stop and keep what it has. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => controller.abort(new ZescopeError('cancelled', 'Interrupted.'));
  let firstMs: number | undefined;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      firstMs ??= performance.now();
      if (performance.now() - firstMs > ECHO_MS) process.exit(exitCodeOfSignal(signal));
      stop();
    });
  }
  // Nobody is reading any more, as after `zescope watch | head`.
  process.stdout.on('error', stop);
  return controller.signal;
}
