import type { RooflineRequest } from '../../../shared/api/mix.ts';
import type { Launch, Measuring } from '../../../shared/kernels/launch.ts';
import type { Timing } from '../../../shared/kernels/result.ts';
import { BYTES_COUNTED, placeOnRoofline, type Ceilings, type Roofline } from '../../../shared/kernels/mix/roofline.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import { withDevice, type DeviceSession, type SessionContext } from '../run/session.ts';
import { timeAlone } from '../run/timing.ts';
import { bandwidthKernel, computeKernels, type CeilingKernel } from './ceilings.ts';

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
async function measureCeilings(session: DeviceSession, precision: Ceilings['precision']): Promise<Ceilings> {
  const { device, hardware } = session;
  const onCpu = runsKernelsOnCpu(device);
  const bestRate = async (kernels: CeilingKernel[]): Promise<number> => {
    let best = 0;
    for (const { launch, amount } of kernels)
      best = Math.max(best, (amount * 1e9) / (await time(session, launch, {})).minNs);
    return best;
  };
  return {
    precision,
    flopsPerSecond: await bestRate(computeKernels(hardware, precision, onCpu)),
    bytesPerSecond: await bestRate([bandwidthKernel(hardware, onCpu)]),
  };
}

export function measureRoofline(app: App, request: RooflineRequest, context: SessionContext): Promise<Roofline> {
  const { flops, flops_fp64, global_bytes_read, global_bytes_written } = request.stats;
  return withDevice(app, request, context, async (session) => {
    const { medianNs } = await time(session, request.launch, request);
    const ceilings = await measureCeilings(session, flops_fp64 > flops / 2 ? 'fp64' : 'fp32');
    const work = { flops, bytes: global_bytes_read + global_bytes_written, timeNs: medianNs };
    const { device, provenance } = session;
    return { device, provenance, ...placeOnRoofline(work, ceilings), ceilings, bytesCounted: BYTES_COUNTED };
  });
}
