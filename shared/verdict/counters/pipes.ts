// How busy the pipes of the XVEs are, and the FLOPs that they do.
import { sumOf } from '../../base/numbers.ts';
import { AT_THE_LIMIT, LIMITING } from '../bottleneck.ts';
import type { FlopRate, UnitLoad } from '../evidence.ts';
import { designs, type Family } from './hardware.ts';
import { firstOf, type Reading } from './pass.ts';

const SLOTS = 'xveinstexecuted';
const XMX_SLOTS = [`${SLOTS}alu2all`, `${SLOTS}xmxall`];

export interface Engines {
  family: Family;
  xves?: number;
}

/** A pipe's slots and its utilization give the count. Xe2's matrix pipe would give half of it under some drivers. */
export function xveCount(reading: Reading, family: Family): number | undefined {
  const pipes = ['alu0all', 'alu1all', ...(family === 'xe2' ? [] : ['xmxall', 'alu2all'])];
  const counts = pipes
    .map((pipe) => ({ slots: reading.count(SLOTS + pipe), share: reading.share(`${SLOTS}${pipe}utilization`) ?? 0 }))
    .sort((a, b) => b.share - a.share)
    .map(({ slots = NaN, share }) => Math.round(slots / share / (reading.clocks ?? NaN) / 8) * 8);
  return counts.find((count) => count > 0 && Number.isFinite(count));
}

function shareOfSlots(reading: Reading, slots: number | undefined, { xves }: Engines): number | undefined {
  if (slots === 0) return 0;
  return slots === undefined || !xves || !reading.clocks ? undefined : slots / (xves * reading.clocks);
}

function pipeShare(reading: Reading, engines: Engines, pipe: string, ...olderNames: string[]): number | undefined {
  return (
    reading.share(`${SLOTS}${pipe}allutilization`, ...olderNames) ??
    shareOfSlots(reading, reading.count(`${SLOTS}${pipe}all`), engines)
  );
}

function xmxShare(reading: Reading, engines: Engines): number | undefined {
  if (engines.family !== 'xe2') return pipeShare(reading, engines, 'xmx', `${SLOTS}alu2allutilization`, 'xmxactive');
  // Drivers from before December 2025 report half of it, so it is worked out from the slots.
  const share = shareOfSlots(reading, reading.count(...XMX_SLOTS), engines);
  return share && share * designs.xe2.clocksPerXmxSlot;
}

/** The slots of each precision that a pass counted, or else those of whole pipes, at their usual precision. */
function slotsByPrecision(
  readings: Reading[],
): { precision: string; key: 'fp16' | 'fp32' | 'fp64' | 'xmx'; names: string[] }[] {
  const has = (name: string): boolean => readings.some((reading) => reading.count(SLOTS + name) !== undefined);
  const vector = has('fp32')
    ? (['fp16', 'fp32', 'fp64'] as const).map((key) => ({ precision: key.toUpperCase(), key, names: [SLOTS + key] }))
    : [{ precision: 'FP32 (assumed)', key: 'fp32' as const, names: [`${SLOTS}alu0all`] }];
  const matrix = has('xmxfp16')
    ? ['fp16', 'bf16'].map((type) => ({ precision: `XMX ${type.toUpperCase()}`, names: [`${SLOTS}xmx${type}`] }))
    : [{ precision: 'XMX 16-bit (assumed)', names: XMX_SLOTS }];
  return [...matrix.map((each) => ({ ...each, key: 'xmx' as const })), ...vector];
}

export function flopRates(readings: Reading[], { family, xves }: Engines): FlopRate[] {
  const { flopsPerClock, clocksPerXmxSlot } = designs[family];
  return slotsByPrecision(readings).flatMap(({ precision, key, names }) => {
    const perClock = flopsPerClock[key];
    const rate = firstOf(readings, (reading): FlopRate | undefined => {
      const [slots, { timeNs, clocks }] = [reading.count(...names), reading];
      if (!perClock || slots === undefined || !timeNs) return undefined;
      return {
        precision,
        perSecond: (slots * perClock * (key === 'xmx' ? clocksPerXmxSlot : 1) * 1e9) / timeNs,
        ceilingPerSecond: xves && clocks ? (xves * clocks * perClock * 1e9) / timeNs : null,
        ...(key !== 'xmx' && { isUpperBound: true }),
      };
    });
    return rate ?? [];
  });
}

function matrixRate(flops: FlopRate[]): Partial<UnitLoad> {
  const own = flops.filter(({ precision, perSecond }) => precision.startsWith('XMX') && perSecond > 0);
  if (own.length === 0) return {};
  const ceilingPerSecond = own[0].ceilingPerSecond ?? undefined;
  return { perSecond: sumOf(own, ({ perSecond }) => perSecond), ceilingPerSecond, rateUnit: 'FLOP/s' };
}

export function pipeLoads(readings: Reading[], engines: Engines, flops: FlopRate[]): UnitLoad[] {
  const share = (pipe: string, ...olderNames: string[]): number | undefined =>
    firstOf(readings, (reading) => pipeShare(reading, engines, pipe, ...olderNames));
  // Xe2 leaves extended math out of the count of the pipe that does it.
  const math =
    engines.family === 'xe2' && firstOf(readings, (each) => shareOfSlots(each, each.count(`${SLOTS}math`), engines));
  const second = share('alu1', 'emactive');
  const isLp = engines.family === 'xe-lp';
  const pipes: [Omit<UnitLoad, 'utilization'>, number | undefined][] = [
    [
      { id: 'xmx', name: 'the matrix pipe (XMX)', limiter: 'matrix', ...matrixRate(flops) },
      firstOf(readings, (each) => xmxShare(each, engines)),
    ],
    [
      { id: 'alu0', name: isLp ? 'the float and integer pipe' : 'the float pipe (ALU0)', limiter: 'compute' },
      share('alu0', 'fpuactive'),
    ],
    [
      { id: 'alu1', name: isLp ? 'the math pipe' : 'the integer and math pipe (ALU1)', limiter: 'compute' },
      second === undefined ? second : second + (math || 0),
    ],
    [{ id: 'send', name: 'the send pipe', limiter: 'cache' }, share('send', 'sendactive', 'cssendactive')],
  ];
  const active = firstOf(readings, (each) => each.share('xveactive'));
  // Work that is spread over the pipes can keep the XVEs busy though it fills none of them.
  const isSpread = (active ?? 0) >= AT_THE_LIMIT && pipes.every(([, load = 0]) => load < LIMITING);
  if (isSpread || pipes[1][1] === undefined)
    pipes.push([{ id: 'xve', name: 'the XVEs (any pipe)', limiter: 'compute' }, active]);
  return pipes.flatMap(([unit, utilization]) =>
    utilization === undefined ? [] : { ...unit, utilization: Math.min(utilization, 1) },
  );
}
