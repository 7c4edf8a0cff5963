// Images and samplers, as kernels' arguments.
import type { ScalarName } from './signature.ts';

/** In the order of memory. */
export const channelOrders = ['r', 'rg', 'rgba', 'bgra'] as const;

/** How each is stored. A kernel reads a `unorm` as a fraction from 0 to 1, and an `snorm` as one from −1 to 1. */
export const CHANNEL_TYPES = {
  float: 'float',
  half: 'half',
  unorm8: 'uchar',
  unorm16: 'ushort',
  snorm8: 'char',
  snorm16: 'short',
  uint8: 'uchar',
  uint16: 'ushort',
  uint32: 'uint',
  int8: 'char',
  int16: 'short',
  int32: 'int',
} as const satisfies Record<string, ScalarName>;
export type ChannelType = keyof typeof CHANNEL_TYPES;

/** Its pixels lie row after row, with nothing between them. */
export interface ImageShape {
  /** The width, then the height and depth if it has them. */
  sizes: number[];
  channels: (typeof channelOrders)[number];
  channelType: ChannelType;
}

/** As a launch gives it: `640x480:rgba_unorm8`. */
export const imageText = ({ sizes, channels, channelType }: ImageShape): string =>
  `${sizes.join('x')}:${channels}_${channelType}`;

/** In the order of OpenCL's numbers for them. */
export const addressingModes = ['none', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'] as const;

export interface Sampler {
  /** Whether coordinates run from 0 to 1. */
  normalized: boolean;
  addressing: (typeof addressingModes)[number];
  filter: 'nearest' | 'linear';
}

export const samplerText = ({ normalized, addressing, filter }: Sampler): string =>
  [filter, addressing, ...(normalized ? ['normalized'] : [])].join();
