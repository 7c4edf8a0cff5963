// The WebSocket's one binary message. It is little-endian and has no padding:
//
//   update  u8 ack, u8 views, then that many of
//   view    u32 id, f64 startNs, f64 endNs, u8 level, u16 runs, then that many of
//   run     u16 series, f64 first, u16 length, u8 columns, u8 bytes in a value, then each column's values
import type { Series } from '../model/series.ts';
import type { Buckets, TimeRange } from '../model/timeline.ts';

type Values = Float32Array | Float64Array;

/** Neighbouring buckets of one series, which replace those held. Empty ones are NaN. */
export interface BucketRun {
  first: number;
  length: number;
  min: Values;
  /** For flags, the OR. */
  max: Values;
  /** The arithmetic mean for summed series, the time-weighted mean for others. */
  mean: Values;
  /** For summed series: the sum per second of sampled time. */
  perSecond?: Values;
}

export interface ViewUpdate<Run = BucketRun> {
  id: number;
  /** Of the view's source. The live one ends at the present. */
  extent: TimeRange;
  level: number;
  /** `series` is a position in the view's list. */
  runs: { series: number; run: Run }[];
}

/** Ends a round of messages. */
export interface Update<Run = BucketRun> {
  type: 'update';
  /** Whether the client is to answer with `ack`. */
  ack: boolean;
  views: ViewUpdate<Run>[];
}

const LITTLE_ENDIAN = true;
/** Where each field lies in its header. A run's counts from after its `series`, which differs between viewers. */
const UpdateAt = { ack: 0, views: 1, end: 2 } as const;
const ViewAt = { id: 0, startNs: 4, endNs: 12, level: 20, runs: 21, end: 23 } as const;
const RunAt = { first: 0, length: 8, columns: 10, valueBytes: 11, end: 12 } as const;
const SERIES_BYTES = 2;

/** A float halves the bytes, and will do unless it changes a whole number or loses a value's size or fraction. */
function fitsFloat(value: number): boolean {
  if (Number.isInteger(value)) return Math.fround(value) === value;
  return !(Math.abs(value) < 1e-30 || Math.abs(value) > 1e6);
}

/** A run without its `series`, so that all viewers can share it. */
export function encodeRun({ aggregation }: Pick<Series, 'aggregation'>, buckets: Buckets): Uint8Array {
  const { first, length, count, min, max, sum, weightedSum, durationNs } = buckets;
  const summed = aggregation === 'sum';
  const columns = summed ? 4 : 3;
  const valueBytes = min.every(fitsFloat) && max.every(fitsFloat) ? 4 : 8;
  const data = new DataView(new ArrayBuffer(RunAt.end + columns * length * valueBytes));
  data.setFloat64(RunAt.first, first, LITTLE_ENDIAN);
  data.setUint16(RunAt.length, length, LITTLE_ENDIAN);
  data.setUint8(RunAt.columns, columns);
  data.setUint8(RunAt.valueBytes, valueBytes);

  function put(column: number, bucket: number, value: number): void {
    const at = RunAt.end + (column * length + bucket) * valueBytes;
    if (valueBytes === 4) data.setFloat32(at, value, LITTLE_ENDIAN);
    else data.setFloat64(at, value, LITTLE_ENDIAN);
  }
  for (let bucket = 0; bucket < length; bucket++) {
    const timed = durationNs[bucket] > 0;
    put(0, bucket, min[bucket]);
    put(1, bucket, max[bucket]);
    put(2, bucket, timed && !summed ? weightedSum[bucket] / durationNs[bucket] : sum[bucket] / count[bucket]);
    if (summed) put(3, bucket, timed ? (sum[bucket] * 1e9) / durationNs[bucket] : NaN);
  }
  return new Uint8Array(data.buffer);
}

export function encodeUpdate({ ack, views }: Omit<Update<Uint8Array>, 'type'>): Uint8Array {
  let size = UpdateAt.end + views.length * ViewAt.end;
  for (const { runs } of views) for (const { run } of runs) size += SERIES_BYTES + run.length;
  const bytes = new Uint8Array(size);
  const data = new DataView(bytes.buffer);
  data.setUint8(UpdateAt.ack, Number(ack));
  data.setUint8(UpdateAt.views, views.length);
  let at: number = UpdateAt.end;
  for (const { id, extent, level, runs } of views) {
    data.setUint32(at + ViewAt.id, id, LITTLE_ENDIAN);
    data.setFloat64(at + ViewAt.startNs, extent.startNs, LITTLE_ENDIAN);
    data.setFloat64(at + ViewAt.endNs, extent.endNs, LITTLE_ENDIAN);
    data.setUint8(at + ViewAt.level, level);
    data.setUint16(at + ViewAt.runs, runs.length, LITTLE_ENDIAN);
    at += ViewAt.end;
    for (const { series, run } of runs) {
      data.setUint16(at, series, LITTLE_ENDIAN);
      bytes.set(run, at + SERIES_BYTES);
      at += SERIES_BYTES + run.length;
    }
  }
  return bytes;
}

export function decodeUpdate(bytes: Uint8Array): Update {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at: number = UpdateAt.end;

  /** A copy, since the values are not aligned. */
  function readColumn(length: number, valueBytes: number): Values {
    const column = new Uint8Array(bytes.subarray(at, (at += length * valueBytes)));
    return new (valueBytes === 4 ? Float32Array : Float64Array)(column.buffer, 0, length);
  }

  function readRun(): ViewUpdate['runs'][number] {
    const series = data.getUint16(at, LITTLE_ENDIAN);
    at += SERIES_BYTES;
    const first = data.getFloat64(at + RunAt.first, LITTLE_ENDIAN);
    const length = data.getUint16(at + RunAt.length, LITTLE_ENDIAN);
    const columns = data.getUint8(at + RunAt.columns);
    const valueBytes = data.getUint8(at + RunAt.valueBytes);
    at += RunAt.end;
    const [min, max, mean, perSecond] = Array.from({ length: columns }, () => readColumn(length, valueBytes));
    return { series, run: { first, length, min, max, mean, perSecond } };
  }

  function readView(): ViewUpdate {
    const id = data.getUint32(at + ViewAt.id, LITTLE_ENDIAN);
    const startNs = data.getFloat64(at + ViewAt.startNs, LITTLE_ENDIAN);
    const endNs = data.getFloat64(at + ViewAt.endNs, LITTLE_ENDIAN);
    const level = data.getUint8(at + ViewAt.level);
    const runs = data.getUint16(at + ViewAt.runs, LITTLE_ENDIAN);
    at += ViewAt.end;
    return { id, extent: { startNs, endNs }, level, runs: Array.from({ length: runs }, readRun) };
  }

  const views = Array.from({ length: data.getUint8(UpdateAt.views) }, readView);
  return { type: 'update', ack: data.getUint8(UpdateAt.ack) === 1, views };
}
