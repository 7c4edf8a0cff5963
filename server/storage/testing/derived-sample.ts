import { tableId, type Table } from '../../../shared/model/series.ts';
import type { Sink } from '../../../shared/model/sink.ts';

/** Two samples of 1 ms. The first moves 4,000 bytes and hits L3 3 times in 4. The second moves 9,000 and never asks L3. */
export function derivedSample(sink: Pick<Sink, 'segment' | 'declare' | 'append'>, periodNs = 1e6): void {
  const counts = {
    GPU_MEMORY_BYTE_READ: [3000, 9000],
    GPU_MEMORY_BYTE_WRITE: [1000, 0],
    L3_HIT: [3, 0],
    L3_MISS: [1, 0],
  };
  const table: Table = {
    ...{ device: 'gpu', deviceName: 'GPU', tile: null, group: 'Memory counters', periodNs },
    kind: 'counters',
    provenance: 'simulated',
    columns: Object.keys(counts).map((name) => ({ name, unit: '', type: 'u32', aggregation: 'sum' })),
  };
  sink.segment({ clockNs: 0n, wallNs: 0n });
  sink.declare(table);
  sink.append({
    table: tableId(table),
    baseNs: 0n,
    endNs: Float64Array.of(periodNs, 2 * periodNs),
    durationNs: Float64Array.of(periodNs, periodNs),
    columns: Object.values(counts).map((values) => Uint32Array.from(values)),
  });
}
