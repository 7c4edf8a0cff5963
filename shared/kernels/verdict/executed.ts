// From a run and its instruction mix to what the verdict's rules read.
import { product } from '../../base/numbers.ts';
import { runsKernelsOnCpu } from '../../model/device.ts';
import type { Access, Executed, Machine } from '../../verdict/executed.ts';
import type { DeviceCeilings } from '../ceilings.ts';
import { regularStrides, type MixAccess } from '../mix/access.ts';
import type { MixResult } from '../mix/result.ts';
import type { RunResult } from '../result.ts';

const [LINE_BYTES, SECTOR_BYTES] = [64, 32];

/** One of the 20 Xe-cores of an Arc B580, by its nominal figures, and an estimate of 80 bytes a clock for its SLM. */
const STAND_IN = { clusters: 20, clockHz: 2.67e9, flopsPerClock: 256, localBytesPerClock: 80, bytesPerSecond: 22.8e9 };
const STAND_IN_FP64_COST = 16;

function machineOf({ device, hardware }: RunResult, { width, banks }: MixResult, ceilings: DeviceCeilings): Machine {
  const clusters = device.kind === 'cpu' ? STAND_IN.clusters : hardware.cores / (hardware.coresPerCluster ?? 1);
  const shape = { width, banks, clusters, blockBytes: hardware.dialect === 'nvidia' ? SECTOR_BYTES : LINE_BYTES };
  const { fp32, fp64, memory, local } = ceilings;
  if (runsKernelsOnCpu(device) || !fp32 || !memory || !local) {
    const { clockHz, flopsPerClock, localBytesPerClock, bytesPerSecond } = STAND_IN;
    return {
      ...shape,
      isMeasured: false,
      clockHz,
      flopsPerSecond: clusters * clockHz * flopsPerClock,
      fp64Cost: STAND_IN_FP64_COST,
      bytesPerSecond: clusters * bytesPerSecond,
      localBytesPerSecond: clusters * clockHz * localBytesPerClock,
    };
  }
  return {
    ...shape,
    isMeasured: true,
    clockHz: fp32 / clusters / STAND_IN.flopsPerClock,
    flopsPerSecond: fp32,
    fp64Cost: fp64 ? fp32 / fp64 : STAND_IN_FP64_COST,
    bytesPerSecond: memory,
    localBytesPerSecond: local,
  };
}

function accessOf(access: MixAccess, { blockBytes }: Machine): Access {
  const { form, strides, sectors, uncoalesced: _, ...counts } = access;
  const { bytes, lanes, cacheLines, cacheLinesNeeded } = access;
  const inSectors = blockBytes === SECTOR_BYTES;
  return {
    ...counts,
    strides: regularStrides(access),
    strideBytes: strides.length > 0 ? strides[0].bytes : 0,
    elementBytes: Math.round(bytes / lanes),
    isShaped: form === 'block' || form === 'image',
    blocks: inSectors ? sectors : cacheLines,
    blocksNeeded: inSectors ? Math.min(sectors, (cacheLinesNeeded * LINE_BYTES) / SECTOR_BYTES) : cacheLinesNeeded,
  };
}

export function executedOf(run: RunResult, mix: MixResult, ceilings: DeviceCeilings): Executed {
  const machine = machineOf(run, mix, ceilings);
  return {
    machine,
    groups: mix.workGroups.total,
    groupItems: product(mix.local),
    subGroups: mix.stats.wavefronts,
    arithmetic: mix.stats.valu_insts,
    flops: mix.stats.flops - mix.stats.flops_matrix,
    accesses: mix.accesses.map((access) => accessOf(access, machine)),
    lines: mix.lines.map(({ line, branches, divergent_branches, idle_cycles_valu, barriers, flops_fp64 }) => ({
      line,
      branches,
      divergentBranches: divergent_branches,
      idleLanes: idle_cycles_valu,
      barriers,
      flopsFp64: flops_fp64,
    })),
    slowMath: mix.slowMath,
    buffers: run.buffers,
  };
}
