// What limits a kernel, and how near it is to that ceiling.
import { greatest } from 'd3-array';
import { sumOf } from '../base/numbers.ts';
import { formatDuration, formatPercent } from '../base/units.ts';
import type { KernelEvidence, Limiter, UnitLoad } from './evidence.ts';
import { formatRate, formatSpeedup } from './format.ts';

/** A unit this busy is what limits the kernel. */
export const LIMITING = 0.6;
/** From here on, only less work will help much. */
export const AT_THE_LIMIT = 0.8;
/** Below this, the cost of a launch hides that of its work. */
const MIN_TELLING_NS = 20_000;

export interface Bottleneck {
  limiter: Limiter;
  /** The busiest unit's share of its ceiling, from 0 to 1. Null if no ceiling is known, or not that of the limiter. */
  utilization: number | null;
  /** Of the matrix pipe if it does most of them, and otherwise of the vector pipes. */
  flopsPerSecond: number | null;
  /** To and from device memory. */
  bytesPerSecond: number | null;
  /** The id of the busiest unit. */
  unit: string | null;
  message: string;
}

type Judgement = Pick<Bottleneck, 'limiter' | 'message'>;

export const loadOf = ({ utilization, ifOn }: UnitLoad): number => utilization ?? ifOn?.utilization ?? NaN;

export const busiestUnit = (units: UnitLoad[] = []): UnitLoad | undefined => greatest(units, loadOf);

function describeLoad({ utilization, ifOn, perSecond, rateUnit }: UnitLoad): string {
  const rate = perSecond && rateUnit ? formatRate(perSecond, rateUnit) : undefined;
  if (utilization === null)
    return `${rate}, which would be ${formatPercent(ifOn?.utilization, 2)} of the peak of ${ifOn?.products}`;
  return `${formatPercent(utilization, 2)} of its peak${rate ? ` (${rate})` : ''}`;
}

const outlookAt = (load: number): string =>
  load >= AT_THE_LIMIT
    ? 'That is its limit: only less of this work will help much.'
    : `With the same work, it can be at most ${formatSpeedup(1 / load)} as fast.`;

function limitedBy(unit: UnitLoad): Judgement {
  const message = `Limited by ${unit.name}, at ${describeLoad(unit)}. ${outlookAt(loadOf(unit))}`;
  return { limiter: unit.limiter, message };
}

/** A finding that gains more than the busiest unit allows takes work off it, so the kernel is not at its limit. */
export function inViewOfGain(bottleneck: Bottleneck, speedup: number): Bottleneck {
  const { utilization, message } = bottleneck;
  if (!utilization || speedup <= 1 / utilization) return bottleneck;
  return { ...bottleneck, message: message.replace(outlookAt(utilization), 'Some of that work can be avoided.') };
}

function fedByCaches(memoryPerSecond: number): Judgement {
  const message = `Fed by the caches: it moves its buffers faster than the ${formatRate(memoryPerSecond, 'B/s')} of device memory, and the caches’ peak is unknown. Larger buffers would show its limit.`;
  return { limiter: 'cache', message };
}

function judge(evidence: KernelEvidence, unit?: UnitLoad): Judgement {
  const { units = [], timeNs, activity, events, threadSlots, cachedAbovePerSecond } = evidence;
  if (unit && loadOf(unit) >= LIMITING) return limitedBy(unit);
  if (cachedAbovePerSecond && timeNs >= MIN_TELLING_NS) return fedByCaches(cachedAbovePerSecond);
  const busiest = unit ? ` The busiest unit is ${unit.name}, at ${describeLoad(unit)}.` : '';
  if (timeNs < MIN_TELLING_NS) {
    const message = `Limited by its launch: in ${formatDuration(timeNs)}, starting and ending take much of the time.${busiest}`;
    return { limiter: 'launch', message };
  }
  if (events?.threads && threadSlots && events.threads < threadSlots / 2) {
    return { limiter: 'launch', message: `Limited by its launch, which is too small to fill the device.${busiest}` };
  }
  const memory = units.find(({ limiter }) => limiter === 'memory');
  const pipesKnown = units.some((each) => ['compute', 'matrix'].includes(each.limiter) && loadOf(each) >= 0);
  const memoryKnown = memory !== undefined && (loadOf(memory) >= 0 || memory.perSecond === 0);
  if (!pipesKnown || !memoryKnown) {
    const lacking = pipesKnown ? 'device memory' : memoryKnown ? 'the pipes' : 'the pipes or device memory';
    return {
      limiter: 'unknown',
      message: `The limit is unknown, as nothing says how full ${lacking} may be.${busiest}`,
    };
  }
  const stalled =
    activity?.stalled === undefined ? '' : `, and it stalls ${formatPercent(activity.stalled, 2)} of the time`;
  return { limiter: 'latency', message: `Limited by latency: no unit is near a known ceiling${stalled}.${busiest}` };
}

function flopsPerSecond({ flops = [] }: KernelEvidence): number | null {
  if (flops.length === 0) return null;
  const onMatrix = sumOf(flops, ({ precision, perSecond }) => (precision.startsWith('XMX') ? perSecond : 0));
  return Math.max(onMatrix, sumOf(flops, ({ perSecond }) => perSecond) - onMatrix);
}

export function bottleneckOf(evidence: KernelEvidence): Bottleneck {
  if (evidence.unusable) {
    const nothing = { utilization: null, flopsPerSecond: null, bytesPerSecond: null, unit: null };
    return { limiter: 'unknown', ...nothing, message: evidence.unusable };
  }
  const unit = busiestUnit(evidence.units);
  const { limiter, message } = judge(evidence, unit);
  const withCeilings = evidence.units?.filter(({ utilization }) => utilization !== null);
  const isCached = evidence.cachedAbovePerSecond !== undefined && limiter === 'cache';
  const measured = unit?.limiter === limiter ? unit : isCached ? undefined : busiestUnit(withCeilings);
  return {
    limiter,
    utilization: typeof measured?.utilization === 'number' ? Math.min(measured.utilization, 1) : null,
    flopsPerSecond: flopsPerSecond(evidence),
    bytesPerSecond: evidence.units?.find((each) => each.limiter === 'memory' || each.id === 'cache')?.perSecond ?? null,
    unit: measured?.id ?? null,
    message,
  };
}

/** The most that a kernel gains by waiting less, since its busiest unit still has the same work to do. */
export function headroom({ units }: KernelEvidence): number | null {
  const unit = busiestUnit(units);
  return unit && loadOf(unit) > 0 ? Math.max(1, 1 / loadOf(unit)) : null;
}
