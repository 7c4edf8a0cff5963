// The colours of durations and regions, which are the same in every view.
import { SHADES, shadeOf } from '../../../shared/threads/shade.ts';
import type { Palette } from '../../ui/canvas/palette.ts';
import { blend, pixelOf, type Pixel } from '../../ui/canvas/raster.ts';

/** Multiples of the median, each with the index of its series colour. */
export const SHADE_STOPS = [
  [0.7, 4],
  [1, 0],
  [1.25, 6],
  [1.6, 1],
  [3, 5],
] as const;

export function shadeColors(palette: Palette): Uint32Array {
  const stops = SHADE_STOPS.map(([ratio, series]) => ({ at: shadeOf(ratio), color: pixelOf(palette.series[series]) }));
  return Uint32Array.from({ length: SHADES }, (_, shade) => {
    const below = stops.findLast(({ at }) => at <= shade) ?? stops[0];
    const above = stops.find(({ at }) => at > shade) ?? below;
    return above === below ? below.color : blend(below.color, above.color, (shade - below.at) / (above.at - below.at));
  });
}

/** For whatever lies outside the selection. */
export function unselectedColor(palette: Palette): Pixel {
  return blend(pixelOf(palette.surface), pixelOf(palette.muted), 0.3);
}

/** The series colours that are furthest from the blue of a typical thread come first. */
const REGION_SERIES = [2, 3, 1, 4, 7, 5, 6];
export const regionSeries = (index: number): number => REGION_SERIES[index % REGION_SERIES.length];
