import { clamp } from '../../../shared/base/numbers.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { SHADES } from '../../../shared/threads/shade.ts';
import type { Point } from '../../ui/canvas/gestures.ts';
import { pixelOf, scratchRaster } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { shadeColors, unselectedColor } from './shades.ts';

/** Work-group `id` is in column `id % columns`. */
export interface MapShape {
  columns: number;
  rows: number;
  /** A line of work-groups, cut into rows to fit. */
  wrapped: boolean;
}

/** The smallest that a drawn cell gets. Past that, a cell stands for several work-groups and shows the slowest. */
const MIN_CELL_PX = 2;
const ROOM_FOR_GAP_PX = 6;

/** The layers of a three-dimensional grid lie one below another. */
export function mapShape({ context: { grid = [] }, groups: { ids } }: ThreadModel): MapShape {
  const total = Math.max(
    grid.reduce((product, size) => product * size, 1),
    ids[ids.length - 1] + 1,
  );
  const wrapped = grid.filter((size) => size > 1).length < 2;
  const columns = wrapped
    ? Math.min(total, 2 ** Math.ceil(Math.log2(Math.sqrt(2 * total))))
    : grid.find((size) => size > 1)!;
  return { columns, rows: Math.ceil(total / columns), wrapped };
}

/** `point` is in fractions of the width and height. */
export function cellAt({ columns, rows }: MapShape, { x, y }: Point): { column: number; row: number } {
  return { column: clamp(Math.floor(x * columns), 0, columns - 1), row: clamp(Math.floor(y * rows), 0, rows - 1) };
}

/** `selected` are records. */
export function drawHeatMap(surface: Surface, model: ThreadModel, selected?: Uint32Array): void {
  const { palette, ratio } = surface;
  const raster = scratchRaster(surface.context.canvas);
  const { columns, rows } = mapShape(model);
  const across = Math.min(columns, Math.ceil(raster.width / (MIN_CELL_PX * ratio)));
  const down = Math.min(rows, Math.ceil(raster.height / (MIN_CELL_PX * ratio)));
  const cellOf = (id: number): number => {
    const row = Math.floor(id / columns);
    return Math.floor((row * down) / rows) * across + Math.floor(((id - row * columns) * across) / columns);
  };

  const { ids, shades } = model.groups;
  const slowest = new Int16Array(across * down).fill(-1);
  for (let g = 0; g < ids.length; g++) {
    const cell = cellOf(ids[g]);
    if (shades[g] > slowest[cell]) slowest[cell] = shades[g];
  }
  const lit = new Uint8Array(slowest.length).fill(selected ? 0 : 1);
  for (let k = 0; selected && k < selected.length; k++) lit[cellOf(model.groupOf[selected[k]])] = 1;

  const colors = Uint32Array.of(...shadeColors(palette), unselectedColor(palette));
  const [width, height] = [raster.width / across, raster.height / down];
  const gap = Math.min(width, height) >= ROOM_FOR_GAP_PX ? 1 : 0;
  raster.pixels.fill(pixelOf(palette.surface));
  slowest.forEach((shade, cell) => {
    if (shade < 0) return;
    const [x, y] = [cell % across, Math.floor(cell / across)];
    const [right, bottom] = [Math.round((x + 1) * width) - gap, Math.round((y + 1) * height) - gap];
    raster.fill(Math.round(x * width), Math.round(y * height), right, bottom, colors[lit[cell] ? shade : SHADES]);
  });
  raster.paint(surface.context);
}
