// Images, as rows of pixels with nothing between them.
import { times } from '../../../../shared/base/times.ts';
import type { Graph, Value } from '../machine/graph.ts';
import { NOWHERE } from '../machine/objects.ts';
import { Refusal } from '../refusal.ts';
import { type Builtin, type Call, type Lowered, type Image } from './call.ts';

/** OpenCL C's `CLK_` flags. */
const NORMALIZED = 1;
const ADDRESSING = 0xe;
const [CLAMP_TO_EDGE, REPEAT, MIRRORED_REPEAT] = [2, 6, 8];
const LINEAR = 0x20;

export function imageAt({ args, images }: Call): Image & { pixelBytes: number } {
  const image = images.get(args[0][0].constant!);
  if (!image) throw new Refusal('which image it uses is known only as it runs');
  return { ...image, pixelBytes: (image.channels.length * image.bits) / 8 };
}

/** The coordinates are 32-bit integers. */
function pixelAddress(call: Call, coordinates: Value[]): Value {
  const { graph, args } = call;
  const { sizes, pixelBytes } = imageAt(call);
  const index = sizes.reduceRight(
    (outer, size, axis) => graph.op('mad', 64, outer, size, coordinates[axis]),
    graph.value(0),
  );
  const inside = sizes
    .map((size, axis) => graph.op('ult', 32, coordinates[axis], size))
    .reduce((a, b) => graph.op('and', 1, a, b));
  return graph.select(inside, graph.offset(args[0][0], index, pixelBytes), NOWHERE);
}

const largestOf = ({ encoding, bits }: Image): number =>
  2 ** (encoding === 'snorm' || encoding === 'int' ? bits - 1 : bits) - 1;

function decode(graph: Graph, image: Image, channel: Value): Value {
  const { encoding, bits } = image;
  if (encoding === 'float') return graph.widen(channel, bits);
  const whole = graph.op(encoding[0] === 'u' ? 'from_unsigned' : 'from_signed', bits, channel);
  return encoding.endsWith('norm') ? graph.real('fmax', graph.real('fdiv', whole, largestOf(image)), -1) : whole;
}

function encode(graph: Graph, image: Image, value: Value): Value {
  const { encoding, bits } = image;
  if (encoding === 'float') return graph.narrow(value, bits);
  const scaled = encoding.endsWith('norm') ? graph.real('rint', graph.real('fmul', value, largestOf(image))) : value;
  return graph.op(encoding[0] === 'u' ? 'to_unsigned' : 'to_signed', bits, scaled);
}

/** The pixels along one axis that a sampler reads for a coordinate, with their weights. All are doubles. */
function tapsOf(graph: Graph, sampler: number, coordinate: Value, size: number): { at: Value; weight: Value }[] {
  const f = graph.real;
  const addressing = sampler & ADDRESSING;
  const fraction = (x: Value): Value => f('fsub', x, f('floor', x));
  const mirrored = (x: Value): Value => f('hypot', f('remainder', x, 2), 0);
  const folded = addressing === MIRRORED_REPEAT ? mirrored(coordinate) : coordinate;
  const position = sampler & NORMALIZED ? f('fmul', folded, size) : folded;
  const addressed = (at: Value): Value => {
    if (addressing === REPEAT) return f('fma', f('floor', f('fdiv', at, size)), -size, at);
    return addressing === CLAMP_TO_EDGE || addressing === MIRRORED_REPEAT ? f('fmin', f('fmax', at, 0), size - 1) : at;
  };
  if (!(sampler & LINEAR)) return [{ at: addressed(f('floor', position)), weight: f('move', 1) }];
  const centre = f('fsub', position, 0.5);
  const weights = [f('fsub', 1, fraction(centre)), fraction(centre)];
  return weights.map((weight, next) => ({ at: addressed(f('fadd', f('floor', centre), next)), weight }));
}

function read(call: Call, kind: string): Value[] {
  const { graph, args, types, result } = call;
  const image = imageAt(call);
  const flags = args.length > 2 ? args[1][0].constant : 0n;
  if (flags === undefined) throw new Refusal('which sampler it uses is known only as it runs');
  const { kind: coordinateKind, bits } = types.at(-1)!;
  let taps = [{ coordinates: [] as Value[], weight: graph.real('move', 1) }];
  image.sizes.forEach((size, axis) => {
    const given = args.at(-1)![axis];
    const isFloat = coordinateKind === 'float';
    const coordinate = isFloat ? graph.widen(given, bits) : graph.op('from_signed', bits, given);
    const along = tapsOf(graph, Number(flags) & (isFloat ? -1 : ADDRESSING), coordinate, size);
    taps = taps.flatMap(({ coordinates, weight }) =>
      along.map((tap) => ({
        coordinates: [...coordinates, graph.op('to_signed', 32, tap.at)],
        weight: graph.real('fmul', weight, tap.weight),
      })),
    );
  });
  const run = image.channels.length;
  const addresses = taps.map(({ coordinates }) => pixelAddress(call, coordinates));
  const channels = graph.load({ address: args[0][0] }, image.bits, { form: 'image', run }, addresses);
  return times(result.length, (at) => {
    const stored = image.channels.indexOf('rgba'[at]);
    const weighted = ({ weight }: (typeof taps)[0], tap: number): Value =>
      graph.real('fmul', decode(graph, image, channels[tap * run + stored]), weight);
    const value =
      stored < 0 ? graph.real('move', Number(at === 3)) : taps.map(weighted).reduce((a, b) => graph.real('fadd', a, b));
    if (result.kind === 'float') return graph.narrow(value, result.bits);
    return graph.op(kind === 'i' ? 'to_signed' : 'to_unsigned', 32, value);
  });
}

function write(call: Call, kind: string): void {
  const { graph, args, types } = call;
  const image = imageAt(call);
  const channels = [...image.channels].map((name) => {
    const given = args[2]['rgba'.indexOf(name)];
    const isFloat = types[2].kind === 'float';
    return encode(
      graph,
      image,
      isFloat ? graph.widen(given, types[2].bits) : graph.op(kind === 'i' ? 'from_signed' : 'from_unsigned', 32, given),
    );
  });
  graph.store({ address: args[0][0] }, image.bits, channels, { form: 'image' }, [pixelAddress(call, args[1])]);
}

export const images: Builtin[] = [
  { name: /^__translate_sampler_initializer$/, counts: 'free', lower: ({ args }) => args[0] },
  { name: /^read_image(f|h|i|ui)$/, counts: 'free', lower: read },
  { name: /^write_image(f|h|i|ui)$/, counts: 'free', lower: write },
  {
    name: /^get_image_channel_(order|data_type)$/,
    lower: (call, name) => [call.graph.value(imageAt(call).format[name === 'order' ? 0 : 1])],
  },
  {
    name: /^get_image_(width|height|depth|dim)$/,
    lower(call: Call, name: string): Lowered {
      const first = Math.max(0, ['width', 'height', 'depth'].indexOf(name));
      return times(call.result.length, (at) => call.graph.value(imageAt(call).sizes[first + at] ?? 0));
    },
  },
];
