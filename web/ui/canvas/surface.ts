import type { Palette } from './palette.ts';

/** What a chart draws on. The context is cleared, and scaled so that it takes CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  /** In CSS pixels. */
  width: number;
  height: number;
  /** Device pixels in a CSS pixel. */
  ratio: number;
  palette: Palette;
}
