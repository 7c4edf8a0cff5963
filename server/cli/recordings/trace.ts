// The part of `record` that --trace adds.
import { planTrace, type TracePlan } from '../../../shared/api/tracing.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { bootId } from '../../boot-id.ts';
import { withTemporaryFolder } from '../../recordings/any-file.ts';
import type { ProgramEnd } from '../../recordings/live-recording.ts';
import { checkTracerIsBuilt, tracingEnvironment } from '../../tracing/environment.ts';
import { Follower, type SendLaunches } from '../../tracing/follower.ts';
import type { Session } from '../session.ts';

export interface TraceFlags {
  trace?: boolean;
  perKernel?: boolean;
  kernel?: string[];
}

/** `events` are those that --per-kernel would count. */
export function prepareTrace(
  { api, options }: Session<TraceFlags>,
  program: string[],
  events: string[],
): Promise<TracePlan> {
  if (program.length === 0) {
    throw new ZescopeError('input', 'Tracing needs a program.', { fix: 'End the command with -- and the program.' });
  }
  if (options.kernel?.some((text) => !/^.+$/.test(text)))
    throw new ZescopeError('input', '--kernel needs a part of a kernel’s name, on one line.');
  checkTracerIsBuilt();
  return api.call(planTrace, { bootId: bootId(), device: options.device, events: options.perKernel ? events : [] });
}

/** `run` runs the program in the environment that it is given. */
export function runTraced(
  env: NodeJS.ProcessEnv,
  { plan, filters, send }: { plan: TracePlan; filters: string[]; send: SendLaunches },
  run: (env: NodeJS.ProcessEnv) => Promise<ProgramEnd>,
): Promise<ProgramEnd> {
  return withTemporaryFolder(async (folder) => {
    const follower = new Follower({ folder, queries: plan.queries, filters, send });
    const running = run(tracingEnvironment(env, folder, plan, filters));
    const report = await Promise.allSettled([running]).then(() => follower.finish());
    return { ...report, ...(await running) };
  });
}
