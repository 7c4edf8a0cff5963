import type { Picture } from '../../../shared/api/kernels.ts';
import { CHANNEL_TYPES, type ImageShape } from '../../../shared/kernels/image.ts';
import { SCALARS, viewOf } from '../arguments/scalars.ts';

const LONGEST_SIDE = 1024;
const NOT_A_NUMBER = [255, 0, 255];

/** One slice of an image, opaque. A larger one than a screen shows is thinned, and one channel is grey. */
export function pictureOf(bytes: Uint8Array, { sizes, channels, channelType }: ImageShape, slice: number): Picture {
  const [columns, rows = 1, depth = 1] = sizes;
  const step = Math.ceil(Math.max(columns, rows) / LONGEST_SIDE);
  const [width, height] = [Math.ceil(columns / step), Math.ceil(rows / step)];
  const { size, get, range } = SCALARS[CHANNEL_TYPES[channelType]];
  const view = viewOf(bytes);
  const sources = [...'rgb'].map((colour) => (channels === 'r' ? 0 : channels.indexOf(colour)));

  const values = new Float64Array(width * height * 3);
  let [low, high] = channelType.includes('norm') ? range!.map(Number) : [0, 1];
  for (let at = 0; at < width * height; at++) {
    const pixel = (Math.min(slice, depth - 1) * rows + Math.floor(at / width) * step) * columns + (at % width) * step;
    sources.forEach((source, colour) => {
      const value = source < 0 ? -Infinity : Number(get(view, (pixel * channels.length + source) * size));
      values[3 * at + colour] = value;
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    });
  }

  const rgba = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) {
    const colour = [0, 1, 2].map((channel) => (255 * (values[3 * at + channel] - low)) / (high - low));
    rgba.set(colour.some(Number.isNaN) ? NOT_A_NUMBER : colour, 4 * at);
  }
  return { width, height, low, high, rgba: Buffer.from(rgba.buffer).toString('base64') };
}
