import type { Picture } from '../../../shared/api/kernels.ts';
import { CHANNEL_TYPES, type ImageShape } from '../../../shared/kernels/image.ts';
import { takingTurns } from '../../system/turns.ts';
import { SCALARS, viewOf } from '../arguments/scalars.ts';

const LONGEST_SIDE = 1024;
const PIXELS_A_STEP = 2 ** 14;
const NOT_A_NUMBER = [255, 0, 255];

/** One slice of an image, opaque. A larger one than a screen shows is thinned, and one channel is grey. */
export async function pictureOf(
  bytes: Uint8Array,
  { sizes, channels, channelType }: ImageShape,
  slice: number,
): Promise<Picture> {
  const giveWay = takingTurns();
  const [columns, rows = 1, depth = 1] = sizes;
  const step = Math.ceil(Math.max(columns, rows) / LONGEST_SIDE);
  const [width, height] = [Math.ceil(columns / step), Math.ceil(rows / step)];
  const { size, get, range } = SCALARS[CHANNEL_TYPES[channelType]];
  const view = viewOf(bytes);
  const sources = [...'rgb'].map((colour) => (channels === 'r' ? 0 : channels.indexOf(colour)));

  const values = new Float64Array(width * height * 3);
  let [low, high] = channelType.includes('norm') ? range!.map(Number) : [0, 1];
  for (let at = 0; at < width * height; at++) {
    if (at % PIXELS_A_STEP === 0) await giveWay();
    const pixel = (Math.min(slice, depth - 1) * rows + Math.floor(at / width) * step) * columns + (at % width) * step;
    for (let colour = 0; colour < 3; colour++) {
      const source = sources[colour];
      const value = source < 0 ? -Infinity : Number(get(view, (pixel * channels.length + source) * size));
      values[3 * at + colour] = value;
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }

  const rgba = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) {
    if (at % PIXELS_A_STEP === 0) await giveWay();
    let hasNaN = false;
    for (let colour = 0; colour < 3; colour++) {
      const level = (255 * (values[3 * at + colour] - low)) / (high - low);
      rgba[4 * at + colour] = level;
      hasNaN ||= Number.isNaN(level);
    }
    if (hasNaN) rgba.set(NOT_A_NUMBER, 4 * at);
  }
  return { width, height, low, high, rgba: Buffer.from(rgba.buffer).toString('base64') };
}
