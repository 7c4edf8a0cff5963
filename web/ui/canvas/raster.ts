/** An opaque colour as the four bytes of a pixel, read as one little-endian word. */
export type Pixel = number;

export function pixelOf(hex: string): Pixel {
  const rgb = parseInt(hex.slice(1, 7), 16);
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

/** `over` laid on `under` with a weight from 0 to 256. The result is signed, which is quicker to pass around. */
export function mix(under: Pixel, over: Pixel, weight: number): number {
  const redBlue = (Math.imul(under & 0xff00ff, 256 - weight) + Math.imul(over & 0xff00ff, weight)) >> 8;
  const green = (Math.imul(under & 0xff00, 256 - weight) + Math.imul(over & 0xff00, weight)) >> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

export const weightOf = (opacity: number): number => Math.round(opacity * 256);

/** `over` laid on `under` with an opacity from 0 to 1. */
export function blend(under: Pixel, over: Pixel, opacity: number): Pixel {
  return mix(under, over, weightOf(opacity)) >>> 0;
}

export interface Size {
  width: number;
  height: number;
}

/** Device pixels in memory. Filling these is many times faster than a canvas call for each shape. */
export class Raster {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint32Array<ArrayBuffer>;

  constructor(width: number, height: number, pixels = new Uint32Array(width * height)) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  /** Edges are whole pixels, and may lie outside. `right` and `bottom` are not filled. */
  fill(left: number, top: number, right: number, bottom: number, color: Pixel): void {
    const [from, to] = [Math.max(0, left), Math.min(this.width, right)];
    if (from >= to) return;
    for (let y = Math.max(0, top); y < Math.min(this.height, bottom); y++) {
      this.pixels.fill(color, y * this.width + from, y * this.width + to);
    }
  }

  paint(context: CanvasRenderingContext2D, top = 0): void {
    const { buffer, byteOffset, byteLength } = this.pixels;
    context.putImageData(new ImageData(new Uint8ClampedArray(buffer, byteOffset, byteLength), this.width), 0, top);
  }
}

let scratch = new Uint32Array();

/** Its pixels are anything to begin with, and are valid until the next call. */
export function scratchRaster({ width, height }: Size): Raster {
  if (scratch.length < width * height) scratch = new Uint32Array(width * height);
  return new Raster(width, height, scratch.subarray(0, width * height));
}
