import type { Column, Place } from '../../../../shared/model/series.ts';
import { detached } from '../text/text-file.ts';

/** Imported columns are doubles, as any cell may be missing. A name that repeats gets a number. */
export function importedColumns(columns: Omit<Column, 'type'>[]): Column[] {
  const seen = new Map<string, number>();
  return columns.map((column) => {
    const count = (seen.get(column.name) ?? 0) + 1;
    seen.set(column.name, count);
    const name = count > 1 ? `${column.name} #${count}` : column.name;
    return { ...column, name: detached(name), unit: detached(column.unit), type: 'f64' };
  });
}

/** A device that a file knows only by its number. */
export function numberedPlace(device: number, tile: number): Place & { deviceName: string; provenance: 'imported' } {
  const number = Number.isNaN(device) ? 0 : device;
  return {
    device: String(number),
    deviceName: `Device ${number}`,
    tile: Number.isSafeInteger(tile) && tile >= 0 ? tile : null,
    provenance: 'imported',
  };
}

/** Level Zero's and OpenCL's own commands that move memory, as tracers name them. */
export function kindOfCommand(name: string): 'copy' | 'kernel' {
  return /^(Tile #\d+: )?(zeCommandListAppend|clEnqueue)\w*(Copy|Fill|Read|Write|Mem|Map|Unmap)/.test(name)
    ? 'copy'
    : 'kernel';
}
