// The small kernels that find a device's ceilings.
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { launch, type Launch } from '../../../shared/kernels/launch.ts';
import type { CeilingName } from '../../../shared/kernels/ceilings.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import type { DeviceSession } from '../run/session.ts';
import { timeAlone } from '../run/timing.ts';

/** Independent chains of multiply-adds, enough to hide the latency of each and few enough to stay in registers. */
const CHAINS = 12;
const ITERATIONS = 2048;
const LOCAL_ITERATIONS = 64;
const UINT4_BYTES = 16;
const LAUNCHES = { warmup: 2, repeats: 5 };

const MULTIPLY_ADD = `kernel void roofline_compute(global T *out, float scale) {
  const T a = (T)(scale), b = (T)(0.5f * scale);
  ${chains((at) => `T x${at} = (T)(get_global_id(0) + ${at});`)}
  #pragma unroll 8
  for (int i = 0; i < ${ITERATIONS}; i++) { ${chains((at) => `x${at} = x${at} * a + b;`)} }
  T sum = 0;
  ${chains((at) => `sum += x${at};`)}
  out[get_global_id(0)] = sum;
}`;

/** Both buffers start alike, so that none needs restoring, and noisy, so that no memory can compress them. */
const COPY = `kernel void roofline_fill(global uint4 *from, global uint4 *to) {
  uint4 noise = ((uint)get_global_id(0) * 4 + (uint4)(0, 1, 2, 3)) * 2654435761u;
  from[get_global_id(0)] = to[get_global_id(0)] = (noise ^ (noise >> 15)) * 2246822519u;
}
kernel void roofline_bandwidth(global const uint4 *from, global uint4 *to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}`;

/** Neighbouring lanes read neighbouring words, and `volatile` keeps every read. */
const LOCAL_READS = `kernel void roofline_local(global float *out) {
  local float tile[512];
  const int t = get_local_id(0);
  tile[t] = tile[t + get_local_size(0)] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile local float *from = tile + t;
  ${chains((at) => `float x${at} = 0;`)}
  for (int i = 0; i < ${LOCAL_ITERATIONS}; i++) { ${chains((at) => `x${at} += from[${at % 4} * 32];`)} }
  out[get_global_id(0)] = 0 ${chains((at) => `+ x${at}`)};
}`;

function chains(line: (at: number) => string): string {
  return Array.from({ length: CHAINS }, (_, at) => line(at)).join(' ');
}

export interface CeilingKernel {
  launch: Launch;
  /** The FLOPs or bytes of one launch. */
  amount: number;
}

function launchOf(source: string, fields: object): Launch {
  return launch.parse({ source: 'roofline.cl', files: { 'roofline.cl': source }, ...fields });
}

/**
 * A CPU runs work-items one by one and needs vectors, so it gets a kernel for 256-bit registers and one for 512-bit.
 * `onCpu` is also true of a simulated GPU.
 */
export function computeKernels(hardware: KernelDevice, precision: 'fp32' | 'fp64', onCpu: boolean): CeilingKernel[] {
  const [scalar, vectorLanes] = precision === 'fp64' ? ['double', [4, 8]] : ['float', [8, 16]];
  const isCpu = hardware.dialect === 'cpu';
  const items = onCpu ? 1024 * (isCpu ? hardware.cores : 4) : 2 ** 20;
  return (isCpu ? vectorLanes : [1]).map((lanes) => ({
    launch: launchOf(MULTIPLY_ADD, {
      defines: { T: isCpu ? `${scalar}${lanes}` : scalar },
      global: items,
      local: 64,
      args: { out: items, scale: 0.5 },
    }),
    amount: items * lanes * CHAINS * ITERATIONS * 2,
  }));
}

/** The buffers are larger than the device's caches. */
export function bandwidthKernel({ maxBufferBytes, memoryBytes }: KernelDevice, onCpu: boolean): CeilingKernel {
  const bytes = 2 ** Math.floor(Math.log2(Math.min((onCpu ? 128 : 256) * 2 ** 20, maxBufferBytes, memoryBytes / 8)));
  const count = bytes / UINT4_BYTES;
  const setup = [{ kernel: 'roofline_fill', global: count }];
  return {
    launch: launchOf(COPY, { kernel: 'roofline_bandwidth', global: count, args: { from: count, to: count }, setup }),
    amount: 2 * bytes,
  };
}

function localKernel({ maxGroupSize }: KernelDevice): CeilingKernel {
  const items = 2 ** 20;
  return {
    launch: launchOf(LOCAL_READS, { global: items, local: Math.min(256, maxGroupSize), args: { out: items } }),
    amount: items * CHAINS * LOCAL_ITERATIONS * 4,
  };
}

function kernelsFor({ device, hardware }: DeviceSession, name: CeilingName): CeilingKernel[] {
  const onCpu = runsKernelsOnCpu(device);
  if (name === 'memory') return [bandwidthKernel(hardware, onCpu)];
  return name === 'local' ? [localKernel(hardware)] : computeKernels(hardware, name, onCpu);
}

/** The best rate of any launch, in FLOPs or bytes a second. */
export async function measureCeiling(session: DeviceSession, name: CeilingName): Promise<number> {
  let best = 0;
  for (const { launch, amount } of kernelsFor(session, name)) {
    const loaded = await LoadedLaunch.load(session, await session.prepare(launch));
    session.report({ message: 'Measuring the device’s ceilings' });
    const { minNs } = await timeAlone(loaded, LAUNCHES);
    await loaded.release();
    if (!(minNs > 0)) throw new ZescopeError('environment', 'The driver gave a launch no time.');
    best = Math.max(best, (amount * 1e9) / minNs);
  }
  return best;
}
