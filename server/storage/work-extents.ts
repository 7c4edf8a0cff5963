// Where each GPU's work lies in a stored trace, so that its nearest work to a moment is found without reading it all.
import { firstWhere } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import { SpanField, recordsOf, type SpanBlock } from './span-block.ts';

/** For each GPU in a block: the first and last start of its work there, and the last end. */
const Extent = { firstNs: 0, lastNs: 1, endNs: 2, size: 3 } as const;

/** By type of a block, the number of the GPU whose work it is, or -1. */
export type Owners = Int32Array;

/** By GPU: the last end of the work that starts before a moment, and the first start of the rest. */
export interface Neighbours {
  endsNs: Float64Array;
  startsNs: Float64Array;
}

function measure(records: Float64Array, owners: Owners, extents: Float64Array): void {
  for (let at = 0; at < records.length; at += SpanField.size) {
    const own = owners[records[at + SpanField.type]] * Extent.size;
    if (own < 0) continue;
    const startNs = records[at + SpanField.startNs];
    if (startNs < extents[own + Extent.firstNs]) extents[own + Extent.firstNs] = startNs;
    if (startNs > extents[own + Extent.lastNs]) extents[own + Extent.lastNs] = startNs;
    if (records[at + SpanField.endNs] > extents[own + Extent.endNs])
      extents[own + Extent.endNs] = records[at + SpanField.endNs];
  }
}

function addNeighbours(records: Float64Array, owners: Owners, ns: number, found: Neighbours): void {
  for (let at = 0; at < records.length; at += SpanField.size) {
    const gpu = owners[records[at + SpanField.type]];
    if (gpu < 0) continue;
    const startNs = records[at + SpanField.startNs];
    if (startNs < ns) found.endsNs[gpu] = Math.max(found.endsNs[gpu], records[at + SpanField.endNs]);
    else found.startsNs[gpu] = Math.min(found.startsNs[gpu], startNs);
  }
}

const gpusAmong = (owners: Owners): number => owners.reduce((most, gpu) => Math.max(most, gpu), -1) + 1;

type GpuExtent = Record<'gpu' | 'firstNs' | 'lastNs' | 'endNs', number>;

export class WorkExtents {
  readonly #extents: GpuExtent[] = [];
  #gpus = 0;

  add(block: SpanBlock, owners: Owners): void {
    const gpus = gpusAmong(owners);
    const extents = new Float64Array(gpus * Extent.size).fill(-Infinity);
    for (let gpu = 0; gpu < gpus; gpu++) extents[gpu * Extent.size + Extent.firstNs] = Infinity;
    if (gpus > 0) measure(recordsOf(block), owners, extents);
    for (let gpu = 0; gpu < gpus; gpu++) {
      const [firstNs, lastNs, endNs] = extents.subarray(gpu * Extent.size);
      if (firstNs <= lastNs) this.#extents.push({ gpu, firstNs, lastNs, endNs });
    }
    this.#gpus = Math.max(this.#gpus, gpus);
  }

  /**
   * For a page of rows, of which `touching` gives only those that themselves touch a moment. Its work is noted slice
   * by slice, so that no extent lies across one of the `edges`.
   */
  addBySlice(block: SpanBlock, owners: Owners, edges: number[]): void {
    const [records, gpus] = [recordsOf(block), gpusAmong(owners)];
    const found = new Map<number, GpuExtent>();
    for (let at = 0; at < records.length; at += SpanField.size) {
      const gpu = owners[records[at + SpanField.type]];
      if (gpu < 0) continue;
      const [startNs, endNs] = [records[at + SpanField.startNs], records[at + SpanField.endNs]];
      const slice = firstWhere(0, edges.length, (edge) => edges[edge] > startNs);
      const extent = remember(found, slice * gpus + gpu, () => ({ gpu, firstNs: startNs, lastNs: startNs, endNs }));
      extent.firstNs = Math.min(extent.firstNs, startNs);
      extent.lastNs = Math.max(extent.lastNs, startNs);
      extent.endNs = Math.max(extent.endNs, endNs);
    }
    this.#extents.push(...found.values());
  }

  /** `touching` are the blocks that touch the moment, and so all whose work may lie on both sides of it. */
  around(ns: number, touching: Iterable<SpanBlock>, ownersOf: (block: SpanBlock) => Owners): Neighbours {
    const endsNs = new Float64Array(this.#gpus).fill(-Infinity);
    const startsNs = new Float64Array(this.#gpus).fill(Infinity);
    for (const { gpu, firstNs, lastNs, endNs } of this.#extents) {
      if (lastNs < ns) endsNs[gpu] = Math.max(endsNs[gpu], endNs);
      if (firstNs >= ns) startsNs[gpu] = Math.min(startsNs[gpu], firstNs);
    }
    const found = { endsNs, startsNs };
    for (const block of touching) {
      const owners = ownersOf(block);
      if (gpusAmong(owners) > 0) addNeighbours(recordsOf(block), owners, ns, found);
    }
    return found;
  }
}
