import { readPalette } from '../../ui/canvas/palette.ts';
import { pngOf } from '../../ui/files.ts';

const CAPTION_PX = 24;

/** The charts inside an element, where they lie on the screen, under a caption. */
export function chartsAsPng(element: HTMLElement, caption: string): Promise<Blob> {
  const charts = [...element.querySelectorAll('canvas')].map((canvas) => ({
    canvas,
    box: canvas.getBoundingClientRect(),
  }));
  const { left, width } = element.getBoundingClientRect();
  const top = Math.min(...charts.map(({ box }) => box.top)) - CAPTION_PX;
  const height = Math.max(...charts.map(({ box }) => box.bottom)) - top;
  const picture = Object.assign(document.createElement('canvas'), {
    width: width * devicePixelRatio,
    height: height * devicePixelRatio,
  });
  const context = picture.getContext('2d')!;
  const palette = readPalette();

  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, width, height);
  for (const { canvas, box } of charts)
    context.drawImage(canvas, box.left - left, box.top - top, box.width, box.height);
  context.font = palette.font;
  context.fillStyle = palette.text;
  context.fillText(caption, 10, CAPTION_PX - 8);
  return pngOf(picture);
}
