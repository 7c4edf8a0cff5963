// Ids, sizes, barriers and Intel's profiling intrinsics.
import { product } from '../../../../shared/base/numbers.ts';
import type { Input, Value } from '../machine/graph.ts';
import { oneOf, type Builtin, type Call, type Lowered, type Surroundings } from './call.ts';

type Query = (launch: Surroundings, axis: number) => Input;

export function linearLocalId({ graph }: Surroundings): Value {
  return graph.hoisted('item', () => graph.emit('item', [], 1, { varies: true }).outputs[0]);
}

export function laneOf(launch: Surroundings): Value {
  return launch.graph.hoisted('lane', () => launch.graph.op('and', 64, linearLocalId(launch), launch.width - 1));
}

function subGroupId(launch: Surroundings): Value {
  const { graph, width } = launch;
  const traits = { arithmetic: 'lshr', varies: false };
  return graph.hoisted(
    'thread',
    () => graph.emit('arithmetic', [linearLocalId(launch), Math.log2(width)], 1, traits).outputs[0],
  );
}

export function subGroupSize(launch: Surroundings): Value {
  const { graph, local, width } = launch;
  return graph.op('umin', 64, width, graph.op('mad', 64, subGroupId(launch), -width, product(local)));
}

function localId(launch: Surroundings, axis: number): Value {
  const { graph, local } = launch;
  return graph.op(
    'urem',
    64,
    graph.op('udiv', 64, linearLocalId(launch), product(local.slice(0, axis))),
    local[axis] ?? 1,
  );
}

const groupId = ({ graph }: Surroundings, axis: number): Value =>
  graph.emit('group', [], 1, { detail: axis }).outputs[0];
const globalId = (launch: Surroundings, axis: number): Value =>
  launch.graph.op('mad', 64, groupId(launch, axis), launch.local[axis] ?? 1, localId(launch, axis));
const localSize: Query = ({ local }, axis) => local[axis] ?? 1;
const subGroups: Query = ({ local, width }) => Math.ceil(product(local) / width);

const BY_AXIS: Record<string, Query> = {
  get_global_id: globalId,
  get_local_id: localId,
  get_group_id: groupId,
  get_global_size: ({ global }, axis) => global[axis] ?? 1,
  get_local_size: localSize,
  get_enqueued_local_size: localSize,
  get_num_groups: ({ global, local }, axis) => (global[axis] ?? 1) / (local[axis] ?? 1),
  get_global_offset: () => 0,
};

const PLAIN: Record<string, Query> = {
  get_work_dim: ({ global }) => global.length,
  get_local_linear_id: linearLocalId,
  get_global_linear_id: (launch) =>
    launch.global.reduceRight<Input>(
      (id, size, axis) => launch.graph.op('mad', 64, id, size, globalId(launch, axis)),
      0,
    ),
  get_sub_group_local_id: laneOf,
  get_sub_group_id: subGroupId,
  get_sub_group_size: subGroupSize,
  get_max_sub_group_size: ({ width }) => width,
  get_num_sub_groups: subGroups,
  get_enqueued_num_sub_groups: subGroups,
  intel_get_hw_thread_id: subGroupId,
  intel_get_eu_thread_id: subGroupId,
};

export const workItems: Builtin[] = [
  {
    name: oneOf(Object.keys(BY_AXIS)),
    lower(call: Call, name: string): Lowered {
      const { graph, args } = call;
      const beyond = graph.value(/size|num/.test(name) ? 1 : 0);
      const along = (axis: number): Value =>
        graph.hoisted(`${name} ${axis}`, () => graph.value(BY_AXIS[name](call, axis)));
      return [
        [0, 1, 2].reduce(
          (other, axis) => graph.select(graph.op('eq', 32, args[0][0], axis), along(axis), other),
          beyond,
        ),
      ];
    },
  },
  {
    name: oneOf(Object.keys(PLAIN)),
    lower: (call, name) => [call.graph.hoisted(name, () => call.graph.value(PLAIN[name](call, 0)))],
  },
  {
    name: /^(intel_get_cycle_counter|llvm\.readcyclecounter|clock_read_(device|work_group|sub_group))$/,
    lower: ({ graph }) => graph.emit('clock', []).outputs,
  },
  {
    name: /^intel_get_active_channel_mask$/,
    lower: ({ graph }) => [graph.resize(graph.emit('ballot', [1]).outputs[0], 64, 32)],
  },
  {
    name: /^(intel_get_((dual_)?(sub)?slice_id|eu_id|control_register)|intel_eu_thread_pause|printf)$/,
    lower: ({ graph }) => [graph.value(0)],
  },
  {
    name: /^(barrier|work_group_barrier|intel_work_group_barrier_wait)$/,
    counts: 'barrier',
    lower: ({ graph, args }) => void graph.continueAfter('barrier', args[0][0]),
  },
  { name: /^sub_group_barrier$/, counts: 'free', lower: ({ graph }) => void graph.emit('fence', [], 0) },
  {
    name: /^((read_|write_)?mem_fence|atomic_work_item_fence|intel_work_group_barrier_arrive)$/,
    counts: 'free',
    lower(): Lowered {},
  },
  { name: /^llvm\.expect$/, counts: 'free', lower: ({ args }) => args[0] },
];
