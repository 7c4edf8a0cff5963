// The speed of light of a run without counters: the mix's counts over the measured time, against measured ceilings.
import { sumOf } from '../../base/numbers.ts';
import { demandOf, memoryBytesOf, passBytes, passesOf, type Modelled } from '../../verdict/demand.ts';
import type { FlopRate, KernelFigures, UnitLoad } from '../../verdict/evidence.ts';
import { ABOVE_THE_ROOF, type DeviceCeilings } from '../ceilings.ts';
import type { MixStats } from '../mix/stats.ts';

type Named = Pick<UnitLoad, 'id' | 'name' | 'limiter' | 'rateUnit'>;

const load = (unit: Named, perSecond: number, ceilingPerSecond?: number): UnitLoad => ({
  ...unit,
  perSecond,
  ceilingPerSecond,
  utilization: ceilingPerSecond ? Math.min(perSecond / ceilingPerSecond, 1) : null,
});

function flopRates(stats: MixStats, ceilings: DeviceCeilings, seconds: number): FlopRate[] {
  const all: [string, number, number?][] = [
    ['FP32', stats.flops_fp32, ceilings.fp32],
    ['FP64', stats.flops_fp64, ceilings.fp64],
    ['FP16', stats.flops_fp16],
    ['XMX', stats.flops_matrix],
  ];
  return all
    .filter(([precision, flops]) => flops > 0 || precision === 'FP32')
    .map(([precision, flops, ceiling]) => ({
      precision,
      perSecond: flops / seconds,
      ceilingPerSecond: ceiling ?? null,
    }));
}

function pipeLoads(flops: FlopRate[]): UnitLoad[] {
  const most = Math.max(...flops.map(({ perSecond }) => perSecond));
  // If the pipe that does most of the work has no known ceiling, an idle one must not stand for it.
  const isBlind = flops.some(({ perSecond, ceilingPerSecond }) => perSecond === most && ceilingPerSecond === null);
  return flops
    .filter(({ ceilingPerSecond }) => !isBlind || ceilingPerSecond === null)
    .map(({ precision, perSecond, ceilingPerSecond }) => {
      const limiter = precision === 'XMX' ? 'matrix' : 'compute';
      const unit: Named = { id: precision.toLowerCase(), name: `${precision} arithmetic`, limiter, rateUnit: 'FLOP/s' };
      return load(unit, perSecond, ceilingPerSecond ?? undefined);
    });
}

/** The mix counts the source as written, so these are estimates. They stay below a unit that is known to be full. */
function gpuLoads(evidence: Modelled, seconds: number, fullest: number): UnitLoad[] {
  const { machine, accesses } = evidence.executed;
  const share = (rate: number, ceiling: number): number =>
    Math.min(rate / seconds / ceiling, fullest >= 0.8 ? 0.99 * fullest : 1);
  const ofPasses = (isLocal: boolean): number => {
    const own = accesses.filter(({ space }) => space === (isLocal ? 'local' : 'global'));
    return share(passBytes(machine) * sumOf(own, (one) => passesOf(one, machine)), machine.localBytesPerSecond);
  };
  const ofPipes = share(2 * machine.width * demandOf(evidence).instructions, machine.flopsPerSecond);
  const units: UnitLoad[] = [
    { id: 'vector', name: 'all vector arithmetic', limiter: 'compute', utilization: ofPipes },
    { id: 'l1', name: 'the L1 cache', limiter: 'cache', utilization: ofPasses(false) },
    { id: 'slm', name: 'local memory', limiter: 'local-memory', utilization: ofPasses(true) },
  ];
  return units.filter(({ utilization }) => utilization! > 0);
}

export function loadsOf(evidence: Modelled, stats: MixStats, ceilings: DeviceCeilings): Partial<KernelFigures> {
  const { executed, timeNs } = evidence;
  const seconds = timeNs / 1e9;
  const flops = flopRates(stats, ceilings, seconds);
  const bytesPerSecond = (memoryBytesOf(executed, 'read') + memoryBytesOf(executed, 'write')) / seconds;
  const memory = load(
    { id: 'memory', name: 'device memory', limiter: 'memory', rateUnit: 'B/s' },
    bytesPerSecond,
    ceilings.memory,
  );
  if (bytesPerSecond > ABOVE_THE_ROOF * (ceilings.memory ?? Infinity)) {
    // Its buffers stay in a cache, whose ceiling was not measured.
    const cache = load({ id: 'cache', name: 'the caches', limiter: 'cache', rateUnit: 'B/s' }, bytesPerSecond);
    return { flops, units: [...pipeLoads(flops), cache], cachedAbovePerSecond: ceilings.memory };
  }
  const pipes = pipeLoads(flops);
  const fullest = Math.max(...[...pipes, memory].map(({ utilization }) => utilization ?? 0));
  const hasPipes = pipes.some(({ utilization }) => utilization !== null);
  const estimates = executed.machine.isMeasured && hasPipes ? gpuLoads(evidence, seconds, fullest) : [];
  return { flops, units: [...pipes, memory, ...estimates] };
}
