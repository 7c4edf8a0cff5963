// All that pressing Run does: the run, its verdict, and its place in the library.
import type { RunRequest } from '../../../shared/api/kernels.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import type { User } from '../../../shared/protocol/endpoint.ts';
import type { App } from '../../app/app.ts';
import type { JobContext } from '../../app/jobs.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { nowNs } from '../../system/clock.ts';
import { keepRun, runPrepared } from '../run/run.ts';
import { withDevice, type DeviceSession } from '../run/session.ts';
import { fullVerdict, quickVerdict, wantsVerdict } from './conclude.ts';
import { Gathering } from './gather.ts';

async function runToVerdict(
  app: App,
  session: DeviceSession,
  request: RunRequest,
  preview: (run: RunResult) => void,
): Promise<RunResult> {
  const prepared = await session.prepare(request.launch);
  const gathering = wantsVerdict(app, request) ? new Gathering(app, session, prepared, request.launch) : undefined;
  gathering?.start();
  const work = (startNs = nowNs()): Promise<RunResult> =>
    runPrepared(app, session, prepared, request, async (measured, loaded) => {
      const disturbance = await session.disturbanceSince(startNs, loaded.measuredNs);
      if (disturbance) measured.notes.push(`The times may be off: ${disturbance}.`);
      const run = { ...measured, disturbance };
      if (!gathering) return quickVerdict(run, loaded, 'was turned off');
      if (request.preview) preview(quickVerdict(run, loaded, 'is on its way'));
      const whole = await fullVerdict(run, loaded, gathering, request);
      if (!request.preview) session.context.signal.throwIfAborted();
      return whole;
    });
  return work().finally(() => gathering?.stop());
}

export async function run(
  app: App,
  request: RunRequest,
  user: User,
  job: JobContext,
  preview: (run: RunResult) => void,
): Promise<RunResult> {
  const { launch, events } = request;
  const device =
    events.length > 0 ? (await app.get(deviceRegistry).find(request.device, 'counters')).uuid : request.device;
  const context = {
    ...job,
    user,
    purpose: `a run of ${launch.kernel ?? launch.source}`,
    counters: events.length > 0,
    isWatched: true,
  };
  const result = await withDevice(app, { ...request, device }, context, (session) =>
    runToVerdict(app, session, request, preview),
  );
  try {
    if (app.config.mode === 'serve') result.recording = await keepRun(app, { result, launch }, user);
  } catch (error) {
    result.notes.push(`The run could not be kept as a recording: ${messageOf(error)}`);
  }
  return result;
}
