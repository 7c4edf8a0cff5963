import type { Device } from '../../model/device.ts';
import type { Provenance } from '../../model/reading.ts';
import { formatNumber, formatPercent } from '../../base/units.ts';
import { ABOVE_THE_ROOF } from '../ceilings.ts';

/** A kernel this close to its roof is held back by it. */
const AT_THE_ROOF = 0.6;
/** Below this, the launch's own cost hides the kernel's. */
const MIN_TELLING_NS = 20_000;

export const BYTES_COUNTED =
  'Bytes are those that work-items ask of global and constant memory, before any cache, so a value read twice counts twice.';

export interface Ceilings {
  /** Of the compute ceiling: the one that most of the kernel's FLOPs are in. */
  precision: 'fp32' | 'fp64';
  flopsPerSecond: number;
  bytesPerSecond: number;
}

export interface Work {
  /** Modelled, like `bytes`. */
  flops: number;
  bytes: number;
  /** The median of a few launches. */
  timeNs: number;
}

export interface Placement extends Work {
  /** Null for a kernel that touches no global memory. */
  flopsPerByte: number | null;
  flopsPerSecond: number;
  bytesPerSecond: number;
  /** `cached` is faster than memory could feed it. `latency` reaches neither ceiling. */
  bound: 'compute' | 'memory' | 'cached' | 'latency' | 'too-short';
  verdict: string;
}

export interface Roofline extends Placement {
  device: Device;
  /** Of the time and the ceilings. */
  provenance: Provenance;
  ceilings: Ceilings;
  bytesCounted: string;
}

export const formatFlopRate = (perSecond: number): string => `${formatNumber(perSecond / 1e9, 3)} GFLOP/s`;
export const formatByteRate = (perSecond: number): string => `${formatNumber(perSecond / 1e9, 3)} GB/s`;

function judge(ofCompute: number, ofBandwidth: number, timeNs: number): Pick<Placement, 'bound' | 'verdict'> {
  const compute = `${formatPercent(ofCompute)} of the compute ceiling`;
  const bandwidth = `${formatPercent(ofBandwidth)} of the bandwidth ceiling`;
  if (ofCompute >= AT_THE_ROOF && (ofCompute >= ofBandwidth || ofBandwidth > ABOVE_THE_ROOF)) {
    return { bound: 'compute', verdict: `Compute-bound: it reaches ${compute}. Only fewer FLOPs will help much.` };
  }
  if (ofBandwidth > ABOVE_THE_ROOF) {
    const verdict = `Fed by the caches: it asks for ${formatNumber(ofBandwidth, 2)} times what memory delivers, and reaches ${compute}. Reusing values in registers or __local memory will help.`;
    return { bound: 'cached', verdict };
  }
  if (ofBandwidth >= AT_THE_ROOF) {
    return { bound: 'memory', verdict: `Memory-bound: it reaches ${bandwidth}. Only fewer bytes will help much.` };
  }
  if (timeNs < MIN_TELLING_NS) {
    return {
      bound: 'too-short',
      verdict: 'Too short to judge: starting it costs as much as its work. Try a larger size.',
    };
  }
  const verdict = `Under both roofs, at ${compute} and ${bandwidth}. Look for divergence, uncoalesced access, integer work or too few work-items.`;
  return { bound: 'latency', verdict };
}

export function placeOnRoofline(work: Work, ceilings: Ceilings): Placement {
  const [flopsPerSecond, bytesPerSecond] = [work.flops, work.bytes].map((amount) => (amount * 1e9) / work.timeNs);
  return {
    ...work,
    flopsPerByte: work.bytes > 0 ? work.flops / work.bytes : null,
    flopsPerSecond,
    bytesPerSecond,
    ...judge(flopsPerSecond / ceilings.flopsPerSecond, bytesPerSecond / ceilings.bytesPerSecond, work.timeNs),
  };
}
