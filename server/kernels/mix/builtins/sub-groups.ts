// Functions in which the lanes of a sub-group, or all the items of a work-group, take part together.
import { product } from '../../../../shared/base/numbers.ts';
import type { Type } from '../ir/types.ts';
import { maskOf, type Graph, type Input, type Value } from '../machine/graph.ts';
import { flopsIn } from '../machine/instructions.ts';
import { combining } from './atomics.ts';
import type { Builtin, Call } from './call.ts';
import { laneOf, linearLocalId, subGroupSize } from './work-items.ts';

const FOLDS = ['reduce', 'scan_inclusive', 'scan_exclusive'];
const FLOAT_IDENTITIES: Record<string, number> = { fadd: 0, fmul: 1, fmin: Infinity, fmax: -Infinity };

function identityOf(graph: Graph, arithmetic: string, { bits }: Type): Input {
  if (arithmetic in FLOAT_IDENTITIES) return graph.narrow(graph.real('move', FLOAT_IDENTITIES[arithmetic]), bits);
  const all = maskOf(bits);
  return { mul: 1n, and: all, umin: all, smin: all >> 1n, smax: (all >> 1n) + 1n }[arithmetic] ?? 0n;
}

function fold(call: Call, scope: string, kind: string, arithmetic: string, value: Value, cluster?: Value): Value {
  const { graph, types, local } = call;
  const inputs = [value, identityOf(graph, arithmetic, types[0]), cluster ?? product(local)];
  const traits = {
    arithmetic,
    bits: types[0].bits,
    detail: FOLDS.indexOf(kind),
    varies: kind !== 'reduce' || Boolean(cluster),
  };
  if (scope === 'sub') return graph.emit('fold', inputs, 1, traits).outputs[0];
  graph.emit('publish', [value], 0);
  graph.continueAfter('barrier');
  const [result] = graph.emit('group_fold', inputs, 1, traits).outputs;
  graph.continueAfter('barrier');
  return result;
}

function foldOperator(call: Call, scope: string, kind: string, logical: string, operator: string): Value[] {
  const { graph, args } = call;
  return args[0].map((x) => {
    const result = fold(
      call,
      scope,
      kind,
      combining(call, operator, 0),
      logical ? graph.op('ne', 32, x, 0) : x,
      args[1]?.[0],
    );
    return logical ? graph.op('and', 32, result, 1) : result;
  });
}

/** Its result is the same in all lanes if they all ask for the same lane. */
export function shuffle(graph: Graph, value: Value, lane: Input): Value {
  const operation = graph.emit('shuffle', [value, lane]);
  operation.decidedBy = operation.inputs.slice(1);
  return operation.outputs[0];
}

const ballot = (graph: Graph, condition: Input): Value =>
  graph.emit('ballot', [condition], 1, { varies: false }).outputs[0];
const firstLane = (graph: Graph): Value => graph.op('ctz', 64, ballot(graph, 1));
const asUint4 = (graph: Graph, mask: Value): Value[] => [
  ...graph.repack([mask], 64, 32),
  graph.value(0),
  graph.value(0),
];
const maskIn = ({ graph, args }: Call): Value => graph.repack(args[0], 32, 64)[0];

/** The lanes up to and including this one. */
const upTo = ({ graph }: Call, lane: Value): Value => graph.op('sub', 64, graph.op('shl', 64, 2, lane), 1);
const present = (call: Call): Value => upTo(call, call.graph.op('sub', 64, subGroupSize(call), 1));

function relativeMask(call: Call, relation: string): Value {
  const { graph } = call;
  const atMost = upTo(call, laneOf(call));
  const below = graph.op('lshr', 64, atMost, 1);
  if (relation[0] === 'l') return relation === 'le' ? atMost : below;
  return graph.op('xor', 64, relation === 'eq' ? atMost : present(call), relation === 'gt' ? atMost : below);
}

/** Intel's shuffles up and down take a second value, which continues the first past the sub-group's end. */
function shuffleAcross(call: Call, direction: string): Value[] {
  const { graph, args, width } = call;
  const [current, other] = direction === 'down' ? args : [args[1], args[0]];
  const lane = graph.op(direction === 'down' ? 'add' : 'sub', 32, laneOf(call), args[2][0]);
  const isOwn = graph.op('ult', 32, lane, width);
  return current.map((x, at) => graph.select(isOwn, shuffle(graph, x, lane), shuffle(graph, other[at], lane)));
}

function broadcastInGroup(call: Call): Value[] {
  const { graph, args, local } = call;
  const from = args
    .slice(1)
    .reduceRight<Input>((id, [index], axis) => graph.op('mad', 64, id, local[axis] ?? 1, index), 0);
  return args[0].map((x) =>
    fold(call, 'work', 'reduce', 'or', graph.select(graph.op('eq', 64, linearLocalId(call), from), x, 0)),
  );
}

const RELATIVE_LANE: Record<string, string> = {
  shuffle_xor: 'xor',
  shuffle_up: 'sub',
  shuffle_down: 'add',
  rotate: 'add',
};

const LOWERINGS: Record<string, Builtin['lower']> = {
  '(?:intel_)?sub_group_(?:shuffle|(?:non_uniform_)?broadcast)': ({ graph, args }) =>
    args[0].map((x) => shuffle(graph, x, args[1][0])),
  'intel_sub_group_shuffle_(up|down)': shuffleAcross,
  '(?:intel_)?sub_group_(shuffle_(?:xor|up|down)|rotate)'(call, name) {
    const lane = call.graph.op(RELATIVE_LANE[name], 32, laneOf(call), call.args[1][0]);
    return call.args[0].map((x) => shuffle(call.graph, x, lane));
  },
  sub_group_clustered_rotate(call) {
    const { graph, args } = call;
    const within = graph.op('sub', 32, args[2][0], 1);
    const moved = graph.op('and', 32, graph.op('add', 32, laneOf(call), args[1][0]), within);
    const first = graph.op('sub', 32, laneOf(call), graph.op('and', 32, laneOf(call), within));
    return args[0].map((x) => shuffle(graph, x, graph.op('add', 32, first, moved)));
  },
  sub_group_broadcast_first: ({ graph, args }) => args[0].map((x) => shuffle(graph, x, firstLane(graph))),
  '(sub|work)_group_(?:non_uniform_)?(all|any)': (call, scope, name) =>
    foldOperator(call, scope, 'reduce', name, name === 'all' ? 'and' : 'or'),
  sub_group_non_uniform_all_equal({ graph, args: [[x]], types: [{ kind, bits }] }) {
    const equal = graph.op(kind === 'float' ? 'feq' : 'eq', bits, x, shuffle(graph, x, firstLane(graph)));
    return [graph.op('eq', 64, ballot(graph, equal), ballot(graph, 1))];
  },
  sub_group_elect: (call) => [call.graph.op('eq', 64, laneOf(call), firstLane(call.graph))],
  sub_group_ballot: ({ graph, args }) => asUint4(graph, ballot(graph, args[0][0])),
  work_group_broadcast: broadcastInGroup,
};

/** These work on a ballot's bits, which each lane has for itself. */
const ON_BALLOTS: Record<string, Builtin['lower']> = {
  'get_sub_group_(eq|ge|gt|le|lt)_mask': (call, relation) => asUint4(call.graph, relativeMask(call, relation)),
  'sub_group_(?:inverse_ballot|ballot_bit_extract)': (call) => [
    call.graph.op('and', 64, call.graph.op('lshr', 64, maskIn(call), call.args[1]?.[0] ?? laneOf(call)), 1),
  ],
  'sub_group_ballot_(bit_count|inclusive_scan|exclusive_scan|find_lsb|find_msb)'(call, name) {
    const { graph } = call;
    const lanes = name.endsWith('scan') ? relativeMask(call, name[0] === 'i' ? 'le' : 'lt') : present(call);
    const votes = graph.op('and', 64, maskIn(call), lanes);
    if (name === 'find_msb') return [graph.op('sub', 32, 63, graph.op('clz', 64, votes))];
    return [graph.op(name === 'find_lsb' ? 'ctz' : 'popcount', 64, votes)];
  },
};

const builtinsOf = (lowerings: typeof LOWERINGS, counts: Builtin['counts']): Builtin[] =>
  Object.entries(lowerings).map(([name, lower]) => ({ name: new RegExp(`^${name}$`), counts, lower }));

export const subGroups: Builtin[] = [
  {
    name: /^(?:intel_)?(sub|work)_group_(?:non_uniform_|clustered_)?(reduce|scan_inclusive|scan_exclusive)_(logical_)?(\w+)$/,
    counts: 'sub-group',
    lower: foldOperator,
    work: ({ result }, ...[, , , operator]) =>
      result.kind === 'float' && /add|mul/.test(operator) ? flopsIn(result, result.length) : undefined,
  },
  ...builtinsOf(LOWERINGS, 'sub-group'),
  ...builtinsOf(ON_BALLOTS, 'alu'),
];
