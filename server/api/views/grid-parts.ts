import type { Buckets, Grid } from '../../../shared/model/timeline.ts';

/** A derived series takes up to 30 µs a bucket, so a wide view of one is read in parts. */
const PART_BUCKETS = 256;

export function partsOf({ level, first, length }: Grid): Grid[] {
  return Array.from({ length: Math.ceil(length / PART_BUCKETS) }, (_, part) => {
    const from = part * PART_BUCKETS;
    return { level, first: first + from, length: Math.min(PART_BUCKETS, length - from) };
  });
}

export function joinParts(grid: Grid, parts: Buckets[]): Buckets {
  const joined = <Values extends Uint32Array | Float64Array>(
    field: Exclude<keyof Buckets, keyof Grid>,
    into: Values,
  ): Values => {
    for (const part of parts) into.set(part[field], part.first - grid.first);
    return into;
  };
  const [min, max, sum, weightedSum, durationNs] = (['min', 'max', 'sum', 'weightedSum', 'durationNs'] as const).map(
    (field) => joined(field, new Float64Array(grid.length)),
  );
  return { ...grid, count: joined('count', new Uint32Array(grid.length)), min, max, sum, weightedSum, durationNs };
}
