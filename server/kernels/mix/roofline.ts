import type { RooflineRequest } from '../../../shared/api/mix.ts';
import type { Launch, Measuring } from '../../../shared/kernels/launch.ts';
import type { Timing } from '../../../shared/kernels/result.ts';
import { BYTES_COUNTED, placeOnRoofline, type Ceilings, type Roofline } from '../../../shared/kernels/mix/roofline.ts';
import type { App } from '../../app/app.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import { withDevice, type DeviceSession, type SessionContext } from '../run/session.ts';
import { timeAlone } from '../run/timing.ts';
import { measureCeiling } from './ceilings.ts';
import { keepCeilings } from './kept-ceilings.ts';

async function time(
  session: DeviceSession,
  launch: Launch,
  asked: Pick<Measuring, 'warmup' | 'repeats'>,
): Promise<Timing> {
  const loaded = await LoadedLaunch.load(session, await session.prepare(launch));
  const timing = await timeAlone(loaded, asked);
  await loaded.release();
  return timing;
}

/** They are measured afresh beside each kernel, so that both meet the same clock and the same neighbours. */
async function measureCeilings(app: App, session: DeviceSession, precision: Ceilings['precision']): Promise<Ceilings> {
  const flopsPerSecond = await measureCeiling(session, precision);
  const bytesPerSecond = await measureCeiling(session, 'memory');
  await keepCeilings(app, session, { [precision]: flopsPerSecond, memory: bytesPerSecond });
  return { precision, flopsPerSecond, bytesPerSecond };
}

export function measureRoofline(app: App, request: RooflineRequest, context: SessionContext): Promise<Roofline> {
  const { flops, flops_fp64, global_bytes_read, global_bytes_written } = request.stats;
  return withDevice(app, request, context, async (session) => {
    const { medianNs } = await time(session, request.launch, request);
    const ceilings = await measureCeilings(app, session, flops_fp64 > flops / 2 ? 'fp64' : 'fp32');
    const work = { flops, bytes: global_bytes_read + global_bytes_written, timeNs: medianNs };
    const { device, provenance } = session;
    return { device, provenance, ...placeOnRoofline(work, ceilings), ceilings, bytesCounted: BYTES_COUNTED };
  });
}
