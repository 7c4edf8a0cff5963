// OpenCL's numbers for images' formats and samplers' settings, from CL/cl.h.
import { addressingModes, type ChannelType, type ImageShape, type Sampler } from '../../../../shared/kernels/image.ts';

const ORDERS: Record<ImageShape['channels'], number> = { r: 0x10b0, rg: 0x10b2, rgba: 0x10b5, bgra: 0x10b6 };
const TYPES: Record<ChannelType, number> = {
  snorm8: 0x10d0,
  snorm16: 0x10d1,
  unorm8: 0x10d2,
  unorm16: 0x10d3,
  int8: 0x10d7,
  int16: 0x10d8,
  int32: 0x10d9,
  uint8: 0x10da,
  uint16: 0x10db,
  uint32: 0x10dc,
  half: 0x10dd,
  float: 0x10de,
};
const [FIRST_ADDRESSING, NEAREST, LINEAR] = [0x1130, 0x1140, 0x1141];

export const formatNumbers = ({ channels, channelType }: ImageShape): [order: number, type: number] => [
  ORDERS[channels],
  TYPES[channelType],
];

/** Undefined for a format that a launch cannot name. */
export function formatOf(order: number, type: number): Omit<ImageShape, 'sizes'> | undefined {
  const nameIn = <Name extends string>(numbers: Record<Name, number>, wanted: number): Name | undefined =>
    (Object.keys(numbers) as Name[]).find((name) => numbers[name] === wanted);
  const [channels, channelType] = [nameIn(ORDERS, order), nameIn(TYPES, type)];
  return channels && channelType && { channels, channelType };
}

export const samplerNumbers = ({ normalized, addressing, filter }: Sampler): number[] => [
  Number(normalized),
  FIRST_ADDRESSING + addressingModes.indexOf(addressing),
  filter === 'linear' ? LINEAR : NEAREST,
];

export const samplerOf = ([normalized, addressing, filter]: number[]): Sampler => ({
  normalized: normalized !== 0,
  addressing: addressingModes[addressing - FIRST_ADDRESSING],
  filter: filter === LINEAR ? 'linear' : 'nearest',
});
