// Vector loads and stores, copies, and questions about pointers.
import { LOCAL_SPACE } from '../ir/types.ts';
import type { Pointer, Value } from '../machine/graph.ts';
import { OBJECT_SPACING } from '../machine/objects.ts';
import { pointerAt, roundingOf, type Builtin, type Call, type Lowered } from './call.ts';

const [LOCAL_FENCE, GLOBAL_FENCE] = [1, 2];

/** Of the vector at an index, where the index and the pointer are the last two arguments. */
function vectorAt(call: Call, bits: number, length: number, aligned?: string): Pointer {
  const { address, space } = pointerAt(call, call.args.length - 1);
  const step = ((aligned && length === 3 ? 4 : length) * bits) / 8;
  return { address: call.graph.offset(address, call.args.at(-2)![0], step), space };
}

function copyForGroup(call: Call, strided?: string): Value[] {
  const { graph, args, types, pointeeBytes } = call;
  const step = strided ? graph.op('mul', 64, args[3][0], pointeeBytes) : pointeeBytes;
  // The stride is in global memory, whichever way the copy goes.
  const steps = types[0].space === LOCAL_SPACE ? [pointeeBytes, step] : [step, pointeeBytes];
  const detail = graph.addSite('read', pointerAt(call, 1));
  graph.addSite('write', pointerAt(call, 0));
  graph.access('group_copy', [args[0][0], args[1][0], args[2][0], ...steps, pointeeBytes], 0, { detail });
  return [graph.value(0)];
}

/** The number of the object that a pointer leads to is all that tells its space. */
function castTo({ graph, args: [[address]], objects }: Call, wanted: string): Value[] {
  const number = graph.op('udiv', 64, address, OBJECT_SPACING);
  const matches = objects.all.flatMap(({ space }, at) => (space === wanted ? graph.op('eq', 64, number, at) : []));
  return [
    graph.select(
      matches.reduce((a, b) => graph.op('or', 1, a, b), graph.value(0)),
      address,
      0,
    ),
  ];
}

export const memory: Builtin[] = [
  {
    name: /^vload(a)?(_half)?\d*$/,
    counts: 'free',
    lower(call: Call, aligned: string, half: string): Lowered {
      const { graph, result } = call;
      const bits = half ? 16 : result.bits;
      const values = graph.load(vectorAt(call, bits, result.length, aligned), bits, {
        run: result.length,
        alignment: bits / 8,
      });
      return half ? values.map((x) => graph.narrow(graph.widen(x, 16), 32)) : values;
    },
  },
  {
    name: /^vstore(a)?(_half)?\d*(_rt[eznp])?$/,
    counts: 'free',
    lower(call: Call, aligned: string, half: string, rounding: string): Lowered {
      const { graph, args, types } = call;
      const bits = half ? 16 : types[0].bits;
      const values = half
        ? args[0].map((x) => graph.narrow(graph.widen(x, types[0].bits), 16, roundingOf(rounding)))
        : args[0];
      graph.store(vectorAt(call, bits, values.length, aligned), bits, values, { alignment: bits / 8 });
    },
  },
  {
    name: /^llvm\.mem(cpy|move)/,
    counts: 'free',
    lower: (call) => call.graph.copy(pointerAt(call, 0), pointerAt(call, 1), call.args[2][0]),
  },
  {
    name: /^llvm\.memset/,
    counts: 'free',
    lower(call: Call): Lowered {
      const detail = call.graph.addSite('write', pointerAt(call, 0));
      call.graph.access('fill', call.args.slice(0, 3).flat(), 0, { detail });
    },
  },
  { name: /^async_work_group_(strided_)?copy$/, lower: copyForGroup },
  {
    name: /^wait_group_events$/,
    counts: 'barrier',
    lower({ graph }: Call): Lowered {
      const pointer = { address: graph.value(0), space: LOCAL_SPACE };
      const site = graph.addSite('read', pointer);
      graph.addSite('write', pointer);
      graph.continueAfter('await_copies', site);
    },
  },
  { name: /^(prefetch|intel_sub_group_(2d_)?block_prefetch\w*)$/, counts: 'free', lower(): Lowered {} },
  {
    name: /^get_fence$/,
    lower: (call) => [call.graph.select(castTo(call, 'local')[0], LOCAL_FENCE, GLOBAL_FENCE)],
  },
  { name: /^__to_(global|local|private)$/, lower: castTo },
];
