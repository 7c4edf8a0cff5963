import { withScratchFolder } from '../system/scratch-folder.ts';
import type { TraceReport } from '../../shared/recordings/recording.ts';
import type { KeepModule } from './binaries.ts';
import { tracingEnvironment } from './environment.ts';
import { Follower, type FollowOptions } from './follower.ts';

/** Node keeps SIGUSR1 for its debugger. MPI's launchers pass this one on to every rank. */
export const PAUSE_SIGNAL = 'SIGUSR2';

export interface TraceOptions extends Omit<FollowOptions, 'folder'> {
  keep: KeepModule;
  /** Told when the signal has paused or resumed the trace. */
  onSignal?: (paused: boolean) => void;
}

/** Has `run` start a program with the tracer in it, and sends on what it traces. */
export function runTraced<End>(
  env: NodeJS.ProcessEnv,
  { keep, onSignal, ...options }: TraceOptions,
  run: (env: NodeJS.ProcessEnv) => Promise<End>,
): Promise<End & TraceReport> {
  const { plan, filters } = options;
  return withScratchFolder(async (folder) => {
    const follower = new Follower({ ...options, folder });
    // It stays, so that a late signal does not end the command before the recording is closed.
    process.on(PAUSE_SIGNAL, () => {
      const paused = follower.setPaused();
      onSignal?.(paused);
    });
    const running = run(tracingEnvironment(env, folder, plan, filters));
    const report = await Promise.allSettled([running]).then(() => follower.finish());
    report.warnings.push(...(await follower.binaries.handOver(folder, keep)));
    if (filters.length > 0) report.trace.filtered = true;
    return { ...report, ...(await running) };
  });
}
