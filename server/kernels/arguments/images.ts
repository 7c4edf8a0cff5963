import { product } from '../../../shared/base/numbers.ts';
import { formatCount } from '../../../shared/base/units.ts';
import {
  CHANNEL_TYPES,
  addressingModes,
  channelOrders,
  imageText,
  type ChannelType,
  type ImageShape,
  type Sampler,
} from '../../../shared/kernels/image.ts';
import type { Layout, Parameter } from '../../../shared/kernels/signature.ts';
import { badInput } from '../problem.ts';
import { planBuffer, type BufferContext, type BufferPlan } from './buffers.ts';
import { evaluateCount, splitList } from './expression.ts';
import { SCALARS } from './scalars.ts';

const FORMS = 'An image is SIZES[:FORMAT][:FILL], such as 640x480:random, w,h:r_float or 64x64:rgba_unorm8:@a.npy.';
const FORMATS = `A format is CHANNELS_TYPE. The channels are ${channelOrders.join(', ')}, and the types ${Object.keys(CHANNEL_TYPES).join(', ')}.`;
const IMAGE = /^(?<sizes>[^:]*)(?::\s*(?<channels>[rgba]+)_(?<type>\w+)\s*(?=:|$))?(?::(?<fill>.*))?$/s;
const DEFAULT_TYPES = { float: 'float', int: 'int32', uint: 'uint32' } as const;

export function pixelLayout({ channels: { length }, channelType }: ImageShape): Layout {
  const scalar = CHANNEL_TYPES[channelType];
  const size = length * SCALARS[scalar].size;
  return length === 1 ? { kind: 'scalar', scalar, size } : { kind: 'vector', scalar, length, size };
}

/** Reading an image as another kind of number than it holds gives undefined values. */
export function checkImageSuits(image: ImageShape, { declared, image: wanted }: Parameter): void {
  if (image.sizes.length !== wanted!.dimensions) {
    throw badInput(`an ${declared} takes ${wanted!.dimensions} sizes, and not ${image.sizes.length}.`, FORMS);
  }
  const held = /^u?int/.exec(image.channelType)?.[0] ?? 'float';
  if (wanted!.pixels && wanted!.pixels !== held) {
    const message = `the kernel uses its pixels as ${wanted!.pixels}4, which does not suit ${image.channelType}.`;
    throw badInput(message, `Give a format such as rgba_${DEFAULT_TYPES[wanted!.pixels]}.`);
  }
}

/** Reads `SIZES[:FORMAT][:FILL]`. The fill is a buffer's, or `@FILE`, and gives the values as they are stored. */
export function planImage(parameter: Parameter, given: unknown, context: BufferContext): BufferPlan {
  if (typeof given !== 'string' && typeof given !== 'number') throw badInput('this is not an image.', FORMS);
  const parts: Partial<Record<string, string>> = IMAGE.exec(String(given).trim())!.groups!;
  const { sizes = '', channels = 'rgba', type = DEFAULT_TYPES[parameter.image!.pixels ?? 'float'], fill = '0' } = parts;
  if (/^(@|iota\b|random\b|$)/.test(sizes)) throw badInput('the image’s sizes are missing.', FORMS);
  const order = channelOrders.find((known) => known === channels);
  if (!order || !Object.hasOwn(CHANNEL_TYPES, type))
    throw badInput(`there is no format "${channels}_${type}".`, FORMATS);
  const extents = /^[1-9]\d*(\s*x\s*\d+)+\s*$/.test(sizes) ? sizes.split('x') : splitList(sizes);
  const image: ImageShape = {
    sizes: extents.map((extent) => evaluateCount(extent.trim(), context.scope)),
    channels: order,
    channelType: type as ChannelType,
  };
  checkImageSuits(image, parameter);

  const count = product(image.sizes);
  const range = type.includes('norm') && fill.trim() === 'random' && SCALARS[CHANNEL_TYPES[image.channelType]].range;
  const values = range ? `random(${range[0]},${range[1] + 1n})` : fill.trim();
  const plan = planBuffer(
    parameter.name,
    values.startsWith('@') ? values : `${count}:${values}`,
    pixelLayout(image),
    context,
  );
  if (plan.count === count) return { ...plan, image };
  throw badInput(
    `${values.slice(1)} has ${formatCount(plan.count)} pixels, and ${imageText(image)} has ${formatCount(count)}.`,
  );
}

/** Reads words such as `linear,repeat,normalized`, or OpenCL C's `CLK_…` flags. */
export function readSampler(given: unknown): Sampler {
  const fix = `A sampler is a list of: nearest or linear; ${addressingModes.join(', ')}; and normalized.`;
  if (typeof given !== 'string') throw badInput('this is not a sampler.', fix);
  const chosen: Partial<Sampler> = {};
  for (const flag of given.match(/[^\s,|]+/g) ?? []) {
    const word = flag.toLowerCase().replace(/^clk_(address_|filter_)?/, '');
    const addressing = addressingModes.find((mode) => mode === word);
    const normalized = /^normalized(_coords_(true|false))?$/.test(word) && { normalized: !word.endsWith('false') };
    const setting = addressing
      ? { addressing }
      : word === 'nearest' || word === 'linear'
        ? { filter: word }
        : normalized;
    if (!setting) throw badInput(`"${flag}" is no setting of a sampler.`, fix);
    const [name] = Object.keys(setting);
    if (name in chosen) throw badInput(`its ${name} setting is given twice.`, fix);
    Object.assign(chosen, setting);
  }
  const sampler: Sampler = { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest', ...chosen };
  if (sampler.normalized || !sampler.addressing.endsWith('repeat')) return sampler;
  throw badInput(`${sampler.addressing} needs coordinates from 0 to 1.`, 'Add normalized.');
}
