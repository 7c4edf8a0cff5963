import type { TracePlan } from '../../shared/api/tracing.ts';
import { withScratchFolder } from '../system/scratch-folder.ts';
import { tracingEnvironment } from './environment.ts';
import { Follower, type SendLaunches } from './follower.ts';

/** Has `run` start a program with the tracer in it, and sends on what it traces. */
export function runTraced<End>(
  env: NodeJS.ProcessEnv,
  { plan, filters, send }: { plan: TracePlan; filters: string[]; send: SendLaunches },
  run: (env: NodeJS.ProcessEnv) => Promise<End>,
): Promise<End & Awaited<ReturnType<Follower['finish']>>> {
  return withScratchFolder(async (folder) => {
    const follower = new Follower({ folder, plan, filters, send });
    const running = run(tracingEnvironment(env, folder, plan, filters));
    const report = await Promise.allSettled([running]).then(() => follower.finish());
    if (filters.length > 0) report.trace.filtered = true;
    return { ...report, ...(await running) };
  });
}
