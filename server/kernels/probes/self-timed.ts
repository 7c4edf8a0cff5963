import { product } from '../../../shared/base/numbers.ts';
import { groupCount, type Geometry } from '../arguments/geometry.ts';
import { SCALARS, viewOf } from '../arguments/scalars.ts';
import type { Meaning, TimingPlan } from '../arguments/timing.ts';
import { ranked, type Columns } from './read-records.ts';

const bitCount = (mask: number): number => mask.toString(2).replaceAll('0', '').length;

/** What a record stands for, going by how many there are. */
export function recordKind(count: number, geometry: Geometry): 'work-group' | 'work-item' | 'thread' {
  if (count === groupCount(geometry)) return 'work-group';
  return count === product(geometry.global) ? 'work-item' : 'thread';
}

/** Records with no group of their own are taken to lie in the order of their linear ids. */
function impliedGroups(count: number, geometry: Geometry): Uint32Array | undefined {
  const kind = recordKind(count, geometry);
  if (kind === 'thread') return undefined;
  const { global, local } = geometry;
  const groupOf = (item: number, axis = 0): number =>
    axis === global.length
      ? 0
      : Math.floor((item % global[axis]) / local[axis]) +
        (global[axis] / local[axis]) * groupOf(Math.floor(item / global[axis]), axis + 1);
  return new Uint32Array(count).map((_, at) => (kind === 'work-group' ? at : groupOf(at)));
}

/** Turns the buffer of a kernel that times itself into columns. */
export function readOwnRecords(bytes: Uint8Array, { recordBytes, fields }: TimingPlan, geometry: Geometry): Columns {
  const view = viewOf(bytes);
  const count = bytes.length / recordBytes;

  function wide(meaning: Meaning): BigUint64Array | undefined {
    const field = fields[meaning];
    if (!field) return undefined;
    const { get, size, range } = SCALARS[field.scalar];
    return new BigUint64Array(count).map((_, at) => {
      const value = get(view, at * recordBytes + field.offset);
      if (range) return BigInt.asUintN(8 * size, BigInt(value));
      return Number.isFinite(value) && value > 0 ? BigInt(Math.round(Number(value))) : 0n;
    });
  }

  function narrow(meaning: Meaning): Uint32Array | undefined {
    const values = wide(meaning);
    return values && Uint32Array.from(values, Number);
  }

  // Each of Intel's ids counts within the level above, so only together do they name a core.
  const levels = (['slice', 'dualSubslice', 'subslice', 'core'] as const)
    .map(narrow)
    .filter((level) => level !== undefined);
  const core =
    levels.length > 1
      ? ranked(new Float64Array(count).map((_, at) => levels.reduce((key, level) => key * 2 ** 13 + level[at], 0)))
      : levels.at(0);
  const cycles = wide('cycles');
  const start = wide('start') ?? new BigUint64Array(count);
  const end =
    (fields.start && wide('end')) ??
    start.map((time, at) => BigInt(BigInt.asIntN(64, cycles![at]) > 0n) * cycles![at] + time);
  return {
    start,
    end,
    group: narrow('group') ?? impliedGroups(count, geometry),
    slice: narrow('slice'),
    core: core ?? narrow('hardwareThread'),
    slot: narrow('slot') ?? (core && narrow('hardwareThread')),
    ticket: narrow('ticket'),
    lanes: narrow('lanes') ?? narrow('mask')?.map(bitCount),
  };
}
