// Intel's block reads and writes, in which a sub-group moves a row or a tile of memory as one access.
import { times } from '../../../../shared/base/times.ts';
import type { Value } from '../machine/graph.ts';
import { NOWHERE } from '../machine/objects.ts';
import { Refusal } from '../refusal.ts';
import { pointerAt, type Builtin, type Call, type Lowered } from './call.ts';
import { imageAt } from './images.ts';
import { laneOf } from './work-items.ts';

/** Neighbouring lanes have neighbouring elements. The next of a lane's own follows theirs, or in an image lies below. */
function rowAddresses(call: Call, bits: number, count: number, isImage: boolean): Value[] {
  const { graph, args, width } = call;
  const size = bits / 8;
  if (!isImage)
    return times(count, (at) => graph.offset(graph.offset(args[0][0], laneOf(call), size), at * width * size));
  const {
    pixelBytes,
    sizes: [across, down],
  } = imageAt(call);
  const [x, y] = args[1].map((coordinate) => graph.resize(coordinate, 32, 64, true));
  const column = graph.op('mad', 64, laneOf(call), size, x);
  const isInside = graph.op('ule', 64, column, across * pixelBytes - size);
  return times(count, (at) => {
    const row = graph.op('add', 64, y, at);
    const address = graph.offset(graph.offset(args[0][0], row, across * pixelBytes), column);
    return graph.select(graph.op('and', 1, isInside, graph.op('ult', 64, row, down)), address, NOWHERE);
  });
}

/**
 * Where each of a lane's elements lies in a 2D block, in the order in which it holds them. A block that is narrower
 * than the sub-group gives its next row to the next lanes, and a wider one gives each lane several columns.
 */
function tileAddresses(call: Call, layout: string | undefined, [bits, rows, columns, blocks]: number[]): Value[] {
  const { graph, args, width } = call;
  if (width !== 16) throw new Refusal(`${call.name} needs sub-groups of 16 lanes, and these have ${width}`);
  const wide = (value: Value): Value => graph.resize(value, 32, 64, true);
  const [widthBytes, height, pitch, left, top] = args.slice(1, 5).flat().map(wide);
  const [across, down] = layout === 'transpose' ? [rows, columns] : [columns, rows];
  const [perRow, rowsAtOnce] = [Math.max(1, across / width), Math.max(1, width / across)];
  const laneAcross = graph.op('mul', 64, graph.op('and', 64, laneOf(call), across - 1), perRow);
  const laneDown = graph.op('udiv', 64, laneOf(call), across);
  return times(blocks, (block) =>
    times(Math.ceil(down / rowsAtOnce) * perRow, (at) => {
      const u = graph.op('add', 64, laneAcross, at % perRow);
      const v = graph.op('add', 64, laneDown, Math.floor(at / perRow) * rowsAtOnce);
      const [x, y] = layout === 'transpose' ? [v, u] : [u, v];
      const byte = graph.op('mul', 64, graph.op('add', 64, graph.op('add', 64, left, block * columns), x), bits / 8);
      const row = graph.op('add', 64, top, y);
      const inside = [
        graph.op('ult', 64, byte, widthBytes),
        graph.op('ult', 64, row, height),
        graph.op('ult', 64, v, down),
      ];
      const address = graph.offset(graph.offset(args[0][0], row, pitch), byte);
      return graph.select(
        inside.reduce((a, b) => graph.op('and', 1, a, b)),
        address,
        NOWHERE,
      );
    }),
  ).flat();
}

/** A private array takes a long run of scalars in pieces. */
const PIECE = 16;

export const blocks: Builtin[] = [
  {
    name: /^intel_sub_group_block_read(?:_u[csil])?\d*$/,
    counts: 'free',
    lower(call: Call): Lowered {
      const { bits, length } = call.result;
      return call.graph.load(
        pointerAt(call, 0),
        bits,
        { form: 'block' },
        rowAddresses(call, bits, length, call.args.length > 1),
      );
    },
  },
  {
    name: /^intel_sub_group_block_write(?:_u[csil])?\d*$/,
    counts: 'free',
    lower(call: Call): Lowered {
      const { bits, length } = call.types.at(-1)!;
      const addresses = rowAddresses(call, bits, length, call.args.length > 2);
      call.graph.store(pointerAt(call, 0), bits, call.args.at(-1)!, { form: 'block' }, addresses);
    },
  },
  {
    // A transform packs each lane's rows into wider words, which leaves its bytes in the same order.
    name: /^intel_sub_group_2d_block_(read|write)_(?:(transpose|transform)_)?(\d+)b_(\d+)r(\d+)x(\d+)c$/,
    counts: 'free',
    lower(call: Call, direction: string, layout: string, ...sizes: string[]): Lowered {
      const { graph } = call;
      const bits = Number(sizes[0]);
      const addresses = tileAddresses(call, layout, sizes.map(Number));
      const own = pointerAt(call, 5);
      const pieces = times(Math.ceil(addresses.length / PIECE), (at) =>
        graph.offset(own.address, (at * PIECE * bits) / 8),
      );
      if (direction === 'read')
        return graph.store(own, bits, graph.load(pointerAt(call, 0), bits, { form: 'block' }, addresses), {}, pieces);
      const values = graph.load(own, bits, { run: addresses.length / pieces.length }, pieces);
      graph.store(pointerAt(call, 0), bits, values, { form: 'block' }, addresses);
    },
  },
];
