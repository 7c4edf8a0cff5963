// The types of native/columns/addon.cc, which runs the loops that every stored value passes through.
import { optionalAddon } from '../system/addons.ts';
import type { ChunkArrays } from './memory-chunk.ts';

interface ColumnsAddon {
  /** `fields` gets the least value and the number of planes of each field, and so tells how many there are. */
  splitPlanes(words: Int32Array, out: Uint8Array, fields: Int32Array): void;
  joinPlanes(planes: Uint8Array, fields: Int32Array, words: Int32Array): void;
  /**
   * Writes a `Summary` of every column for each `fanIn` rows or nodes of a chunk, from node `firstNode` of `into` on.
   * It knows no flags. `types` is as in `PackedRows`.
   */
  summarize(
    chunk: ChunkArrays['buffer'],
    level: number,
    types: string,
    from: number,
    to: number,
    fanIn: number,
    into: ChunkArrays['buffer'],
    firstNode: number,
  ): void;
}

/** Undefined where there was no compiler. Files are then read and written alike, by the plain loops that it stands in for. */
export const columnsAddon = optionalAddon<ColumnsAddon>('columns');
