// The types of native/columns/addon.cc, which runs the loops that every stored value passes through.
import type { ColumnData } from '../../shared/model/series.ts';
import { optionalAddon } from '../system/addons.ts';

interface ColumnsAddon {
  /** `fields` gets the least value and the number of planes of each field, and so tells how many there are. */
  splitPlanes(words: Int32Array, out: Uint8Array, fields: Int32Array): void;
  joinPlanes(planes: Uint8Array, fields: Int32Array, words: Int32Array): void;
  /** Writes a `Summary` for each `rowsPerNode` rows, from record `firstNode` of `into` on. It knows no flags. */
  summarizeRows(
    values: ColumnData,
    times: Float64Array,
    from: number,
    to: number,
    rowsPerNode: number,
    into: Float64Array,
    firstNode: number,
  ): void;
}

/** Undefined where there was no compiler. Files are then read and written alike, by the plain loops that it stands in for. */
export const columnsAddon = optionalAddon<ColumnsAddon>('columns');
