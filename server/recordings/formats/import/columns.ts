import type { Column, DeviceLocation } from '../../../../shared/model/series.ts';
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
export function numberedPlace(
  device: number,
  tile: number,
): DeviceLocation & { deviceName: string; provenance: 'imported' } {
  const number = Number.isNaN(device) ? 0 : device;
  return {
    device: String(number),
    deviceName: `Device ${number}`,
    tile: Number.isSafeInteger(tile) && tile >= 0 ? tile : null,
    provenance: 'imported',
  };
}

/** Whether an id can be kept as a number. As text, it would make each launch a type of span of its own. */
export const isLaunchNumber = (id: string): boolean => /^(0|[1-9]\d{0,14})$/.test(id);

/** Tells Level Zero's and OpenCL's own commands, as tracers name them, from kernels. */
export function kindOfCommand(name: string): 'copy' | 'sync' | 'kernel' {
  if (!/^(zeCommandListAppend|clEnqueue)/.test(name) || /^\w+(Kernel|Task)/.test(name)) return 'kernel';
  return /^\w+(Barrier|Event|Marker|Timestamp|MetricQuery)/.test(name) ? 'sync' : 'copy';
}

/** unitrace reports each tile's part of an implicitly scaled launch, under a name such as `Tile #1: blur`. */
export function splitTile(name: string): { name: string; tile: number | null } {
  const match = /^Tile #(\d+): "?(.*?)"?$/s.exec(name);
  return match ? { name: match[2], tile: Number(match[1]) } : { name, tile: null };
}
