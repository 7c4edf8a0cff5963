// The bytes that move through each level of memory.
import type { Limiter, MemoryLevel, Traffic, UnitLoad } from '../evidence.ts';
import type { Ceiling } from './hardware.ts';
import { firstOf, type Reading } from './pass.ts';

export const LINE_BYTES = 64;

/** Counters by their plain names, each with the bytes that one count stands for. */
type ByteCounters = Record<string, number>;

interface Level {
  read: ByteCounters;
  written: ByteCounters;
  hitRatio?: (reading: Reading) => number;
  unit?: { name: string; limiter: Limiter };
}

const count = (reading: Reading, name: string): number => reading.count(name) ?? NaN;

const levels: Record<MemoryLevel, Level> = {
  slm: {
    read: { slmbyteread: 1, slmbytesread: 1 },
    written: { slmbytewrite: 1, slmbyteswritten: 1 },
    unit: { name: 'local memory (SLM)', limiter: 'local-memory' },
  },
  l1: {
    read: { loadstorecachebyteread: 1 },
    written: { loadstorecachebytewrite: 1 },
    hitRatio: (reading) => count(reading, 'loadstorecachehit') / count(reading, 'loadstorecacheaccess'),
    unit: { name: 'the L1 cache', limiter: 'cache' },
  },
  l3: {
    // Xe-LP counts reads and writes together.
    read: { l3byteread: 1, l3read: LINE_BYTES, l3shaderthroughput: 1 },
    written: { l3bytewrite: 1, l3write: LINE_BYTES },
    hitRatio: (reading) => count(reading, 'l3hit') / (count(reading, 'l3hit') + count(reading, 'l3miss')),
    unit: { name: 'the L3 cache', limiter: 'cache' },
  },
  memory: {
    read: { gpumemorybyteread: 1, gtireadthroughput: 1 },
    written: { gpumemorybytewrite: 1, gtiwritethroughput: 1 },
    unit: { name: 'device memory', limiter: 'memory' },
  },
  host: {
    read: { sysmembyteread: 1, sysmemtransactionread: LINE_BYTES },
    written: { sysmembytewrite: 1, sysmemtransactionwrite: LINE_BYTES },
  },
};

function bytesOf(readings: Reading[], counters: ByteCounters): number | null {
  const inPass = (reading: Reading): number | undefined =>
    Object.entries(counters)
      .map(([name, size]) => count(reading, name) * size)
      .find(Number.isFinite);
  return firstOf(readings, inPass) ?? null;
}

export function levelTraffic(readings: Reading[], level: MemoryLevel): Traffic {
  const { read, written, hitRatio } = levels[level];
  return {
    level,
    readBytes: bytesOf(readings, read),
    writtenBytes: bytesOf(readings, written),
    hitRatio: readings.map((reading) => hitRatio?.(reading)).find(Number.isFinite) ?? null,
  };
}

export const trafficOf = (readings: Reading[]): Traffic[] =>
  (Object.keys(levels) as MemoryLevel[])
    .map((level) => levelTraffic(readings, level))
    .filter(({ readBytes, writtenBytes, hitRatio }) => (readBytes ?? writtenBytes ?? hitRatio) !== null);

export function memoryLoads(
  traffic: Traffic[],
  timeNs: number,
  ceilings: Partial<Record<MemoryLevel, Ceiling>>,
): UnitLoad[] {
  return traffic.flatMap(({ level, readBytes, writtenBytes }): UnitLoad[] => {
    const [{ unit }, ceiling] = [levels[level], ceilings[level]];
    const perSecond = (((readBytes ?? 0) + (writtenBytes ?? 0)) * 1e9) / timeNs;
    if (!unit || readBytes === null || (perSecond === 0 && level !== 'memory')) return [];
    const load = { id: level, ...unit, perSecond, rateUnit: 'B/s' as const, utilization: null };
    if (!ceiling) return [load];
    const utilization = Math.min(perSecond / ceiling.perSecond, 1);
    if (ceiling.products) return [{ ...load, ifOn: { products: ceiling.products, utilization } }];
    return [{ ...load, utilization, ceilingPerSecond: ceiling.perSecond }];
  });
}
