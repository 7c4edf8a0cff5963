import type { Palette } from './palette.ts';
import type { Raster } from './raster.ts';

/** What a chart draws on. The context is cleared, and scaled so that it takes CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  /** In CSS pixels. */
  width: number;
  height: number;
  /** Device pixels in a CSS pixel. */
  ratio: number;
  palette: Palette;
  /** The canvas' size in device pixels, holding what was last drawn in it. Its `paint` puts it on the canvas. */
  raster: () => Raster;
}
