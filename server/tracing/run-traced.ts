import { withScratchFolder } from '../system/scratch-folder.ts';
import type { TraceReport } from '../../shared/recordings/recording.ts';
import type { KeepModule } from './binaries.ts';
import { tracingEnvironment } from './environment.ts';
import { Follower, type FollowOptions } from './follower.ts';

/** Node keeps SIGUSR1 for its debugger. MPI's launchers pass this one on to every rank. */
export const PAUSE_SIGNAL = 'SIGUSR2';

/** Listens from before the trace starts until the command ends, since the signal would otherwise end it. */
export class PauseSwitch {
  follower?: Follower;
  startsPaused: boolean;

  constructor(startsPaused: boolean, onSignal: (paused: boolean) => void) {
    this.startsPaused = startsPaused;
    process.on(PAUSE_SIGNAL, () => onSignal(this.follower?.setPaused() ?? (this.startsPaused = !this.startsPaused)));
  }
}

export interface TraceOptions extends Omit<FollowOptions, 'folder' | 'startsPaused'> {
  keep: KeepModule;
  pauseSwitch: PauseSwitch;
}

/** Has `run` start a program with the tracer in it, and sends on what it traces. */
export function runTraced<End>(
  env: NodeJS.ProcessEnv,
  { keep, pauseSwitch, ...options }: TraceOptions,
  run: (env: NodeJS.ProcessEnv) => Promise<End>,
): Promise<End & TraceReport> {
  const { plan, filters } = options;
  return withScratchFolder(async (folder) => {
    const follower = new Follower({ ...options, folder, startsPaused: pauseSwitch.startsPaused });
    pauseSwitch.follower = follower;
    const running = run(tracingEnvironment(env, folder, plan, filters));
    const report = await Promise.allSettled([running]).then(() => follower.finish());
    report.warnings.push(...(await follower.binaries.handOver(folder, keep)));
    if (filters.length > 0) report.trace.filtered = true;
    return { ...report, ...(await running) };
  });
}
