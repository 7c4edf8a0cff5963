// Thread tables whose right answers are known by construction.
import { indices } from '../../shared/threads/order.ts';
import type { ThreadTable } from '../../shared/threads/table.ts';
import { launchTable } from '../../shared/threads/testing/tables.ts';

export const GPU = { cores: 128, slots: 8 };
const STRIDE = 5003;

const isSlow = (group: number): boolean => group % STRIDE === 7;
const cyclesOf = (group: number): number => (isSlow(group) ? 300_000 : 100_000);

export const slowGroups = (threads: number): number[] => Array.from(indices(threads).filter(isSlow));

/** Each core's counter has an origin of its own, and the records are in the order of their tickets. */
export const gpuTable = (threads: number): ThreadTable => launchTable({ groups: threads, ...GPU, cycles: cyclesOf });

function startingTogether(threads: number, cycles: (record: number) => number): ThreadTable {
  const start = new BigUint64Array(threads);
  const end = start.map((_, record) => BigInt(cycles(record)));
  return { provenance: 'modelled', start, end, group: indices(threads), ticket: indices(threads) };
}

/** A stride that shares no factor with a power of ten visits every record once. */
function scattered(table: ThreadTable): ThreadTable {
  const { length } = table.start;
  const scatter = (column: Uint32Array): Uint32Array => column.map((_, at) => column[(at * 611_953) % length]);
  const columns = Object.entries(table).filter(([, value]) => ArrayBuffer.isView(value));
  return { ...table, ...Object.fromEntries(columns.map(([name, column]) => [name, scatter(column as Uint32Array)])) };
}

interface Shape {
  table: (threads: number) => ThreadTable;
  stragglers: (threads: number) => number[];
}

const none = (): number[] => [];

export const shapes: Record<string, Shape> = {
  'a work-group each, on 128 cores': { table: gpuTable, stragglers: slowGroups },
  'the same in no order': { table: (threads) => scattered(gpuTable(threads)), stragglers: slowGroups },
  'one core': { table: (groups) => launchTable({ groups, cores: 1, cycles: cyclesOf }), stragglers: slowGroups },
  'one work-group': {
    table: (threads) => ({ ...gpuTable(threads), group: new Uint32Array(threads) }),
    stragglers: none,
  },
  'all times equal': { table: (threads) => startingTogether(threads, () => 1000), stragglers: none },
  'a core each': {
    table: (threads) => ({ ...startingTogether(threads, cyclesOf), core: indices(threads) }),
    stragglers: slowGroups,
  },
};
