import { clamp, median } from '../../shared/numbers.ts';
import type { Point } from '../canvas/gestures.ts';
import { pixelOf } from '../canvas/raster.ts';
import type { Surface } from '../canvas/surface.ts';
import type { ThreadModel } from './model.ts';
import { SHADES, shadeColors, shadeOf, unselectedColor } from './shades.ts';

/** Work-group `id` is in column `id % columns`. */
export interface MapShape {
  columns: number;
  rows: number;
  /** A line of work-groups, cut into rows to fit. */
  wrapped: boolean;
}

/** The smallest that a drawn cell gets. Past that, a cell stands for several work-groups and shows the slowest. */
const LEAST_CELL_PX = 2;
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

export function groupShades({ groups }: ThreadModel): Uint8Array {
  const typical = median(groups.cycles);
  return new Uint8Array(groups.cycles.map((cycles) => shadeOf(cycles / typical)));
}

/** `shades` goes with the model's `groups`; `selected` are records. */
export function drawHeatMap(surface: Surface, model: ThreadModel, shades: Uint8Array, selected?: Uint32Array): void {
  const { palette, ratio } = surface;
  const raster = surface.raster();
  const { columns, rows } = mapShape(model);
  const across = Math.min(columns, Math.ceil(raster.width / (LEAST_CELL_PX * ratio)));
  const down = Math.min(rows, Math.ceil(raster.height / (LEAST_CELL_PX * ratio)));
  const cellOf = (id: number): number =>
    Math.floor((Math.floor(id / columns) * down) / rows) * across + Math.floor(((id % columns) * across) / columns);

  const slowest = new Int16Array(across * down).fill(-1);
  model.groups.ids.forEach((id, g) => (slowest[cellOf(id)] = Math.max(slowest[cellOf(id)], shades[g])));
  const lit = new Uint8Array(slowest.length).fill(selected ? 0 : 1);
  for (const i of selected ?? []) lit[cellOf(model.groupOf[i])] = 1;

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
