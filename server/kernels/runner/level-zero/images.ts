// Level Zero's numbers for images' formats and samplers' settings, from ze_api.h.
import { CHANNEL_TYPES, type ImageShape, type Sampler } from '../../../../shared/kernels/image.ts';
import { SCALARS } from '../../arguments/scalars.ts';

/** By the bytes of a channel, then by the number of channels. */
const LAYOUTS: Record<number, Record<number, number>> = {
  1: { 1: 0, 2: 3, 4: 4 },
  2: { 1: 1, 2: 5, 4: 6 },
  4: { 1: 2, 2: 7, 4: 8 },
};
const TYPES: Record<string, number> = { uint: 0, int: 1, unorm: 2, snorm: 3, float: 4, half: 4 };
/** Where x, y, z and w come from. The last two are constants. */
const SWIZZLES = 'rgba01';
/** Level Zero's CLAMP is to the edge, and OpenCL's is to the border. */
const ADDRESSING: Record<Sampler['addressing'], number> = {
  none: 0,
  repeat: 1,
  clamp_to_edge: 2,
  clamp: 3,
  mirrored_repeat: 4,
};

/** The layout, the type and four swizzles. */
export function formatNumbers({ channels, channelType }: ImageShape): number[] {
  const sources = [...(channels + '0001'.slice(channels.length))];
  return [
    LAYOUTS[SCALARS[CHANNEL_TYPES[channelType]].size][channels.length],
    TYPES[channelType.replace(/\d+/, '')],
    ...sources.map((source) => SWIZZLES.indexOf(source)),
  ];
}

export const samplerNumbers = ({ normalized, addressing, filter }: Sampler): number[] => [
  Number(normalized),
  ADDRESSING[addressing],
  Number(filter === 'linear'),
];
